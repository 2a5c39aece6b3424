"""Builds gensim into the Python that runs this, unless it is there. Needs a C++ compiler.

gensim has no wheel for Python 3.14, and the C in its source archive was generated for older ones.
Without those files, its own build generates them afresh.
"""

import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

VERSION = "4.4.0"


def pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def drop_lines(file: Path, containing: str) -> None:
    lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
    file.write_text("".join(line for line in lines if containing not in line), encoding="utf-8")


def install(scratch: Path) -> None:
    pip("download", f"gensim=={VERSION}", "--no-binary=gensim", "--no-deps", "--dest", scratch)
    shutil.unpack_archive(scratch / f"gensim-{VERSION}.tar.gz", scratch)
    source = scratch / f"gensim-{VERSION}"
    for generated in [*source.rglob("*.c"), *source.rglob("*.cpp")]:
        generated.unlink()
    # The archive lacks the source of this one extension, which only its Levenshtein index uses.
    drop_lines(source / "setup.py", containing="fastss")
    drop_lines(source / "gensim/similarities/__init__.py", containing="levenshtein")
    pip("install", source)


if not find_spec("gensim"):
    with tempfile.TemporaryDirectory() as folder:
        install(Path(folder))
