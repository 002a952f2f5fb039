"""The entry point: exit statuses, and errors without tracebacks."""

import gc
import io
import os
import sys

import click

from phonolearn.cli import tableaux, words
from phonolearn.memory import collecting_seldom
from phonosolver.errors import PhonoError

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="phonolearn")
def cli() -> None:
    """Learn a lexicon and a constraint grammar from words, or prove that no grammar exists.

    Exit status: 0 for an answer, 1 for no grammar, 2 for bad input.
    """


for command in (*words.COMMANDS, *tableaux.COMMANDS):
    cli.add_command(command)


def run(arguments: list[str]) -> int:
    """Run a command line and give its exit status."""
    try:
        with cli.make_context("phonolearn", arguments) as context:
            status = cli.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except PhonoError as error:
        click.echo(f"Error: {error}", err=True)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on its way out, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return int(status or 0)


def main() -> None:
    """The `phonolearn` program."""
    # The matrices are small, and starting a pool of threads costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    with collecting_seldom():
        status = run(sys.argv[1:])
    gc.freeze()  # so that leaving does not wait for a last collection
    sys.exit(status)
