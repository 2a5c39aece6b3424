"""Worker processes, for jobs whose own thread is busy reading, writing or serving."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future
from itertools import chain, islice
from typing import Any

from sayable.errors import SayableError
from sayable.parallel import collect_garbage_rarely, map_in_order, usable_cores

_BATCHES_WORTH_WORKERS = 10  # starting them takes about as long

_work: Callable[[Any], Any]


class Workers[T, R]:
    """Each process unpickles `work` once, and so loads its model once."""

    def __init__(self, work: Callable[[T], R], count: int) -> None:
        from loky import ProcessPoolExecutor

        self._pool = ProcessPoolExecutor(
            count,
            initializer=_start,
            initargs=(work, os.getpid()),
            env={"OPENBLAS_NUM_THREADS": "1"},
        )

    def submit(self, batch: T) -> Future[R]:
        future: Future[R] = self._pool.submit(_run, batch)
        return future

    def close(self) -> None:
        self._pool.shutdown()


def map_on_cores[T, R](
    work: Callable[[T], R], batches: Iterable[T], cores: int | None
) -> Generator[R]:
    remaining = iter(batches)
    first = list(islice(remaining, _BATCHES_WORTH_WORKERS))
    cores = 1 if len(first) < _BATCHES_WORTH_WORKERS else cores or usable_cores()
    if cores == 1:
        yield from map(work, chain(first, remaining))
        return
    workers = Workers(work, cores)
    try:
        yield from map_in_order(workers.submit, chain(first, remaining), ahead=2 * cores)
    except BrokenExecutor:
        raise SayableError("a worker was killed; if memory ran out, use fewer --threads") from None
    finally:
        workers.close()


def _start(work: Callable[[Any], Any], parent: int) -> None:
    global _work
    _work = work
    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()


def _exit_with_parent(parent: int) -> None:
    """A parent that was killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _run(batch: Any) -> Any:
    return _work(batch)
