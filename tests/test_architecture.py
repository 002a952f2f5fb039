import ast
from collections import Counter
from pathlib import Path

import networkx as nx

import phonolearn
import phonosolver

LAYERS = [
    {"phonosolver"},
    {"limits", "text", "arguments", "memory", "solved", "builtin"},
    *({name} for name in ("segments", "candidates", "constraints", "grammar")),
    {"search", "morphology", "tableaux"},
    {"inference"},
    {"analysis"},
    {"learners", "paradigms", "explain"},
    {"formats", "reports", "simulation"},
    *({name} for name in ("api", "phonolearn", "cli", "__main__")),
]
TREES = {
    ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    ): ast.parse(path.read_text("utf-8"))
    for root in (Path(package.__file__).parent for package in (phonolearn, phonosolver))
    for path in root.rglob("*.py")
}


def part(module):
    package, *rest = module.split(".")
    return rest[0] if package == "phonolearn" and rest else package


def imports(tree):
    """The files that are imported, be it at the top, in a function or for type checking."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in names)


GRAPH = nx.DiGraph((own, other) for own in TREES for other in imports(TREES[own]) if other in TREES)


def test_imports_run_one_way():
    level = {name: n for n, layer in enumerate(LAYERS) for name in layer}
    across = ((own, other) for own, other in GRAPH.edges if part(own) != part(other))
    assert [edge for edge in across if level[part(edge[1])] >= level[part(edge[0])]] == []


def test_no_files_import_each_other():
    assert [files for files in nx.strongly_connected_components(GRAPH) if len(files) > 1] == []


def test_a_public_class_name_has_one_meaning():
    classes = (n for tree in TREES.values() for n in tree.body if isinstance(n, ast.ClassDef))
    names = Counter(node.name for node in classes if not node.name.startswith("_"))
    assert [name for name, times in names.items() if times > 1] == []


def test_every_public_name_loads():
    for package in (phonolearn, phonosolver):
        assert all(getattr(package, name) for name in package.__all__)
