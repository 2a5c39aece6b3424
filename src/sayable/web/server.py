"""What the service and the review page share: static pages, and running on a socket."""

import socket
import sys
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from sayable.errors import SayableError

_STATIC = Path(__file__).parent / "static"
_ONLY_OUR_OWN = {"Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'"}


def add_page(app: FastAPI, name: str) -> None:
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / name, headers=_ONLY_OUR_OWN)


def run(app: FastAPI, host: str, port: int) -> None:
    """Serve until interrupted, and then finish the requests under way."""
    is_ipv6 = ":" in host
    try:
        family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise SayableError(
            f"cannot listen on {host} port {port} ({error}); choose another with --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"[{host}]" if is_ipv6 else host
    print(
        f"listening on http://{address}:{listener.getsockname()[1]}/", file=sys.stderr, flush=True
    )
    config = uvicorn.Config(app, access_log=False, log_level="error", timeout_graceful_shutdown=30)
    uvicorn.Server(config).run([listener])
