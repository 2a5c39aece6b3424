"""Runs the docs' examples: `pycon` blocks as doctests, and `console` blocks in a shell."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("src/**/*.md")]
SERVICE = "http://127.0.0.1:8000"


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(kind):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if blocks(p, kind)], ids=lambda p: p.name
    )


@pages_with("pycon")
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner().run(examples) == (0, len(examples.examples))


@pages_with("console")
def test_shell_examples(page, tmp_path, start_server):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        program = line.split()[0]
        if not shutil.which("java" if program == "spark-submit" else program, path=path):
            assert not os.environ.get("CI")
            pytest.skip(f"{program} cannot run here")
        if SERVICE in line:
            line = line.replace(SERVICE, str(start_server("serve")[1].base_url).rstrip("/"))
        run = subprocess.run(
            f"({line}) 2>&1",
            shell=True,
            cwd=tmp_path,
            env={**os.environ, "PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"},
            capture_output=True,
            text=True,
        )
        shown, printed = shown.rstrip(), run.stdout.rstrip()
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
        assert run.returncode == 0


@pages_with("sh")
def test_set_up_commands(page, start_server, tmp_path, monkeypatch):
    """CI itself runs the installs. What needs the data folder is run as far as its options."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line)
        if program == "pip":
            extras = re.search(r"\[(.*)\]", line)[1].split(",")
            assert set(extras) <= project["optional-dependencies"].keys()
        elif program == "sayable":
            monkeypatch.chdir(tmp_path)
            assert start_server(*arguments)[1].get("/").status_code == 200
        elif "DATA" in arguments:
            run = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True)
            assert b"DATA has no " in run.stderr
        elif "&&" in arguments:
            _, *last = shlex.split(line.rpartition("&&")[2])
            assert subprocess.check_output([sys.executable, "-m", "sayable", *last]).split() == [
                b"trash",
                b"bags",
            ]
        else:
            assert (ROOT / arguments[0]).is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+\.\w+)[^)]*\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
