"""The review page's API, which answers that page alone."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from sayable.errors import SayableError
from sayable.web.review_queue import ReviewQueue
from sayable.web.review_store import ReviewStore
from sayable.web.server import add_page

_THIS_MACHINE = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?")


class Decision(BaseModel):
    title: str
    kept: list[int] | None
    """The places of the words to keep; None skips the title."""


def create_review_app(name: str, queue: ReviewQueue, store: ReviewStore) -> FastAPI:
    """The handlers are `async` so that they run one at a time."""
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def only_our_page(
        request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        # Host stops a site that points its own name at this machine; Origin stops any other site.
        host = request.headers.get("host", "")
        from_elsewhere = request.headers.get("origin", f"http://{host}") != f"http://{host}" or (
            request.scope["path"].startswith("/api")
            and request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        )
        if from_elsewhere or not _THIS_MACHINE.fullmatch(host):
            return JSONResponse({"error": "only the review page itself may ask"}, 403)
        return await proceed(request)

    @app.exception_handler(SayableError)
    async def refuse(_: Request, error: SayableError) -> Response:
        return JSONResponse({"error": str(error)}, 409)

    @app.get("/api/state")
    async def state() -> dict[str, Any]:
        return {"file": name, **queue.state()}

    @app.post("/api/decide")
    async def decide(decision: Decision) -> dict[str, Any]:
        queue.decide(decision.title, decision.kept)
        return await state()

    @app.post("/api/undo")
    async def undo() -> dict[str, Any]:
        queue.undo()
        return await state()

    @app.post("/api/unskip")
    async def unskip() -> dict[str, Any]:
        queue.forget_skips()
        return await state()

    @app.get("/api/pairs.csv")
    async def pairs() -> Response:
        headers = {"Content-Disposition": "attachment", "X-Content-Type-Options": "nosniff"}
        return Response(store.as_pairs(), media_type="text/csv", headers=headers)

    add_page(app, "review.html")
    return app
