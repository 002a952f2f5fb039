# Sourced by demo and test: enter the project and put an up-to-date .venv on the PATH.
# The first argument is what to install: "." or ".[extra]".
cd "$(dirname "${BASH_SOURCE[0]}")/.."
[ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
stamp=".venv/installed-${1//[^a-z]/}"
if ! cmp -s pyproject.toml "$stamp"; then
    echo "Installing into .venv ..." >&2
    .venv/bin/python -m pip install --quiet --disable-pip-version-check --editable "$1"
    cp pyproject.toml "$stamp"
fi
PATH="$PWD/.venv/bin:$PATH"
