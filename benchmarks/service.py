"""`sayable serve` and `sayable review`, on loopback."""

import json
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPResponse
from itertools import batched

import numpy as np

from benchmarks.common import SAYABLE, Bench, Rows, seconds

_REQUESTS_A_SECOND, _REQUESTS = 500, 5000


@contextmanager
def _serving(*arguments: object) -> Iterator[int]:
    command = [*SAYABLE, *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://.*:(\d+)", line) for line in server.stderr)
            yield int(next(filter(None, found))[1])
        finally:
            server.terminate()


def _post(connection: socket.socket, titles: list[str]) -> None:
    body = json.dumps({"titles": titles}).encode()
    head = f"POST /v1/shorten HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    connection.sendall(head.encode() + body)
    response = HTTPResponse(connection)
    response.begin()
    assert response.read().count(b"short_title") == len(titles)


def _steady_load(port: int, titles: list[str]) -> str:
    """Time each request from when it was due, so that a stall counts against all that it delays."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        _post(connection, ["Apples"])
        started, waits = time.perf_counter(), []
        for index, title in enumerate(titles):
            due = started + index / _REQUESTS_A_SECOND
            time.sleep(max(0, due - time.perf_counter()))
            _post(connection, [title])
            waits.append(time.perf_counter() - due)
    return "median {:.1f} ms, p99 {:.1f} ms".format(*np.percentile(waits, (50, 99)) * 1e3)


def _batches(port: int, titles: list[str]) -> float:
    with socket.create_connection(("127.0.0.1", port)) as connection:
        return seconds(lambda: [_post(connection, batch) for batch in batched(titles, 10_000)])


def measure(bench: Bench) -> Rows:
    titles, library = bench.titles(200_000), bench.library_rate
    with _serving("serve") as port, ThreadPoolExecutor(1) as pool:
        alone = _steady_load(port, titles[:_REQUESTS])
        million = bench.titles(1_000_000)
        rate = len(million) / _batches(port, million)
        thousand = _batches(port, titles[:1000])
        pool.submit(_batches, port, titles)
        beside = _steady_load(port, titles[-_REQUESTS // 2 :])

    (path := bench.work / "review.txt").write_text("\n".join(titles[:100_000]), encoding="utf-8")
    started = time.perf_counter()
    with _serving("review", path, "--format", "lines") as port:
        (connection := HTTPConnection("127.0.0.1", port)).request("GET", "/api/state")
        assert connection.getresponse().status == 200
        opened = time.perf_counter() - started
    figures = {
        "one title, 500 requests a second": alone,
        "the same, beside batches of 10,000": beside,
        "one request of 1,000 titles": f"{thousand * 1e3:.0f} ms",
        "1,000,000 titles, in requests of 10,000": f"{rate:,.0f} titles/s",
        "that, of the library on one core": f"{rate / library:.0%}",
        "`sayable review` opens 100,000 rows": f"{opened:.1f} s",
    }
    return [{"load": load, "result": result} for load, result in figures.items()]
