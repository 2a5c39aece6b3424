import io
import itertools
import re
import subprocess
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from hypothesis import settings

from sayable import Shortener
from sayable.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shortener():
    return Shortener()


@pytest.fixture(scope="session")
def first_format_model():
    """A tiny adapted model, as release 0.1.0 wrote it."""
    return Path(__file__).parent / "samples" / "model-format-1"


@pytest.fixture(scope="session")
def pairs():
    """640 different titles, each with its product."""
    brands = ["Dale's", "Northway", "Harbor Co", "Mill Lane"]
    kinds = ["Organic", "Classic", "Family Size", "Premium"]
    products = [
        *("Almond Milk", "Granola Bars", "Paper Towels", "Olive Oil", "Dog Food"),
        *("Shampoo", "Orange Juice", "Trash Bags", "Coffee", "Tortilla Chips"),
    ]
    sizes = [", 12 oz", " - 2 lb", " (Pack of 6)", ""]
    return [
        (f"{brand} {kind} {product}{size}", product.lower())
        for size, brand, kind, product in itertools.product(sizes, brands, kinds, products)
    ]


@pytest.fixture(scope="session")
def titles(pairs):
    return [title for title, _ in pairs]


@pytest.fixture(scope="session")
def command():
    """Run the command line in this process."""

    def run(*arguments):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            try:
                code = main(list(map(str, arguments)))
            except SystemExit as exit:
                code = exit.code
        return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())

    return run


@pytest.fixture(scope="session")
def process():
    """Start the command line as a process of its own, with pipes."""

    def start(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        line = [sys.executable, "-m", "sayable", *map(str, arguments)]
        return subprocess.Popen(line, **pipes | options)

    return start


@pytest.fixture(scope="module")
def start_server(process):
    """Start `sayable serve` or `sayable review` on a free port; return it and a client for it."""
    with ExitStack() as stack:

        def start(*arguments):
            server = stack.enter_context(process(*arguments, "--port", 0, text=True))
            stack.callback(server.terminate)
            address = next(filter(None, (re.search(r"http://\S+", line) for line in server.stderr)))
            client = httpx.Client(base_url=address[0], timeout=60, trust_env=False)
            return server, stack.enter_context(client)

        yield start
