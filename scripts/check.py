"""Sets up .venv with all that the tests need, and runs them. With --lint, runs the linters."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"


def run(*arguments: str) -> None:
    if status := subprocess.call([PYTHON, *arguments], cwd=ROOT):
        sys.exit(status)


if not (ROOT / ".venv").exists():
    venv.create(ROOT / ".venv", with_pip=True)
run("-m", "pip", "install", "--quiet", "torch==2.13.0")
run("-m", "pip", "install", "--quiet", "--editable", ".[train,serve,spark,test,lint]")
if sys.argv[1:] == ["--lint"]:
    run("-m", "ruff", "check")
    run("-m", "ruff", "format", "--check")
    run("-m", "mypy")
else:
    run("scripts/install_gensim.py")
    run("-m", "pytest", *sys.argv[1:])
