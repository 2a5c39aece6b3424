import ast
from pathlib import Path

import sayable

SOURCE = Path(sayable.__file__).parent
LAYERS = [
    {"errors", "parallel"},
    {"text", "workers"},
    {"model", "phrasing", "tables"},
    {"analyzer"},
    {"shortener"},
    {"__init__"},
    {"catalog", "evaluation"},
    {"spark", "training", "web"},
    {"cli"},
    {"__main__"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}


def imports():
    for path in SOURCE.rglob("*.py"):
        part = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield part, node.module.split(".")


def test_imports_run_downwards():
    ours = {(part, [*name, "__init__"][1]) for part, name in imports() if name[0] == "sayable"}
    assert {(a, b) for a, b in ours if a != b and LEVELS[b] >= LEVELS[a]} == set()


def test_only_training_imports_pytorch():
    assert {part for part, name in imports() if name[0] == "torch"} == {"training"}
