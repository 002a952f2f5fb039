import ast
from pathlib import Path

import phonolearn
import phonosolver

LAYERS = [
    {"phonosolver"},
    {"limits", "display", "builtin"},
    {"phonology"},
    {"learners"},
    {"formats", "reports", "simulation"},
    {"api"},
    {"phonolearn"},
    {"cli"},
    {"__main__"},
]


def part(module):
    package, *rest = module.split(".")
    known = rest and any(rest[0] in layer for layer in LAYERS)
    return rest[0] if package == "phonolearn" and known else package


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    level = {name: n for n, layer in enumerate(LAYERS) for name in layer}
    upward = []
    for package in (phonolearn, phonosolver):
        root = Path(package.__file__).parent
        for path in root.rglob("*.py"):
            own = part(".".join(path.relative_to(root.parent).with_suffix("").parts))
            others = {part(module) for module in imports(path)} - {own}
            upward += [(path.name, other) for other in others if level.get(other, -1) >= level[own]]
    assert upward == []


def test_every_public_name_loads():
    for package in (phonolearn, phonosolver):
        assert dir(package) == sorted(package.__all__)
        assert all(getattr(package, name) for name in package.__all__)
