"""Spreads batches over cores, in order and in flat memory."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Future


def usable_cores() -> int:
    """Count the cores that this process may use, within its container's limit."""
    from loky import cpu_count

    return int(cpu_count())


def map_in_order[T, R](
    submit: Callable[[T], Future[R]], batches: Iterable[T], ahead: int
) -> Iterator[R]:
    """Like a pool's `map`, but it reads only `ahead` batches past the one that it yields."""
    pending: deque[Future[R]] = deque()
    for batch in batches:
        pending.append(submit(batch))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def collect_garbage_rarely() -> None:
    """For sayable's own processes: batches make many objects and no cycles to search them for."""
    gc.set_threshold(200_000)
