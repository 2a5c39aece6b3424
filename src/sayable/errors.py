"""The one exception that users need to catch."""

from collections.abc import Iterator
from contextlib import contextmanager


class SayableError(Exception):
    """A mistake in what sayable was given. The message names the cause and the cure."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SayableError(
            f"{feature} needs {error.name}, which is not installed; "
            f'in a clone of sayable, run: pip install ".[{extra}]"'
        ) from None
