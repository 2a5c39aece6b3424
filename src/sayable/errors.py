"""The one exception that users need to catch."""

from collections.abc import Iterator
from contextlib import contextmanager

_OWN_INSTALLS = {"gensim": "python scripts/install_gensim.py"}


class SayableError(Exception):
    """A mistake in what sayable was given. The message names the cause and the cure."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = str(error.name).partition(".")[0]
        command = _OWN_INSTALLS.get(package, f'pip install ".[{extra}]"')
        raise SayableError(
            f"{feature} needs {package}, which is not installed; "
            f"in a clone of sayable, run: {command}"
        ) from None
