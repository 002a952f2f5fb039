import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import phonolearn

GANG = "\t\t\tA\tB\nx\ta\t1\t\t1\n\tb\t\t1\ny\tc\t1\t1\n\td\t\t\t2\n"


@pytest.fixture(autouse=True)
def gang(call):
    Path("gang.txt").write_text(GANG)


def test_generate_learn_predict(call):
    Path("words.txt").write_text(call("generate --seed 1 --gold gold.json")[1], "utf-8")
    status, analysis, _ = call("learn words.txt --json -o saved.json --report page.html")
    assert (status, analysis["format"], analysis["status"]) == (0, 2, "solved")
    gold = json.loads(Path("gold.json").read_text("utf-8"))["words"]
    assert [w["surface"] for w in analysis["words"]] == [w["surface"] for w in gold]
    assert analysis["words"][0].keys() >= gold[0].keys()
    (prediction,) = call("predict saved.json apak-z --json")[1]
    assert prediction.items() >= {"input": "apak-z", "output": "apaksa"}.items()
    assert "Tableaux" in Path("page.html").read_text("utf-8")


def test_freeride_and_infer(call):
    analysis = call("freeride sanskrit --json -o s.json")[1]
    assert (analysis["rides"], analysis["r_measure"]) == ([["ai", "eː"], ["au", "oː"]], 5)
    assert call("infer s.json veː")[1] == "[veː] ← /vai/\n"
    assert call("save s.json s.toml s.dot")[0] == 0 and "->" in Path("s.dot").read_text("utf-8")


def test_fill_keeps_the_table(call):
    Path("t.csv").write_text(
        "gloss,sg,pl\n=1+1,rat,rada\nb,kot,kota\nc,lep,leba\nd,,moda\ne,pit,\n"
    )
    _, out, err = call("fill t.csv")
    assert (
        out
        == "gloss\tsg\tpl\n =1+1\trat\trada\nb\tkot\tkota\nc\tlep\tleba\nd\tmot\tmoda\ne\tpit\tpita\n"
    )
    assert "row 5, pl: pita or pida?" in err
    assert [cell["open"] for cell in call("fill t.csv --json")[1]["filled"]] == [False, True]


def test_exit_statuses(call):
    assert call("weigh gang.txt --json")[:2][1]["weights"] == {"A": 3, "B": 2}
    status, result, _ = call("rank gang.txt --json --report r.svg")
    assert (status, [pair["input"] for pair in result["conflict"]], result["orderings"]) == (
        1,
        ["x", "y"],
        [],
    )
    assert len(call("typology gang.txt --json")[1]["languages"]) == 2
    for line in (
        "rank missing.txt",
        "fit sanskrt",
        "rank gang.txt --algorithm x",
        "generate --words 9999",
    ):
        status, out, err = call(line)
        assert (status, out) == (2, "") and "Error" in err


def test_an_input_is_never_overwritten(call):
    Path("link.txt").symlink_to("gang.txt")
    assert call("save gang.txt link.txt")[0] == 2
    assert Path("gang.txt").read_text() == GANG


def test_an_interrupted_write_leaves_the_old_file(call, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    Path("old.json").write_text("old")
    monkeypatch.setattr(Path, "replace", interrupt)
    assert call("fit german -o old.json") == (130, "", "")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        "gang.txt": GANG,
        "old.json": "old",
    }


def test_ctrl_c_stops_the_search_for_whole_numbers(call):
    random = np.random.default_rng(0)
    marks = random.integers(0, 5, (150, 2, 50))
    marks = np.take_along_axis(marks, (marks @ random.random(50)).argsort()[:, :, None], 1)
    constraints = {f"C{c}": lambda i, o, c=c: marks[int(i), int(o), c] for c in range(50)}
    hard = phonolearn.tabulate(constraints, {str(n): ["0", "1"] for n in range(150)})
    phonolearn.save(hard, "hard.txt")
    command = [sys.executable, "-m", "phonolearn", "weigh", "hard.txt", "--whole"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any(b"whole numbers" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == (b"", 130)


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "phonolearn", "generate", "--stems", "5000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_help_loads_no_heavy_library():
    program = (
        "import sys, phonolearn.cli.main; print({'numpy', 'rich', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
