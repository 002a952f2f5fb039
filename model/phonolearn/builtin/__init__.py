"""The built-in problems."""

import tomllib
from importlib import resources
from typing import Any

from phonosolver.errors import unknown


def builtin_problems() -> dict[str, str]:
    """The text of each built-in problem, by name."""
    files = sorted(resources.files("phonolearn.builtin").iterdir(), key=lambda f: f.name[:-5])
    return {f.name[:-5]: f.read_text("utf-8") for f in files if f.name.endswith(".toml")}


def examples(name: str | None = None) -> Any:
    """Each built-in problem's title by its name, or the text of the one that is named."""
    texts = builtin_problems()
    if name is None:
        return {key: tomllib.loads(text)["title"] for key, text in texts.items()}
    if not isinstance(name, str) or name not in texts:
        raise unknown("example", name, texts)
    return texts[name]
