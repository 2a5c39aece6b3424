"""The HTTP API. It never logs or stores a title."""

import asyncio
import copy
import time
from collections.abc import AsyncIterator
from concurrent.futures import BrokenExecutor
from contextlib import asynccontextmanager
from dataclasses import fields
from typing import Any

from fastapi import FastAPI, Request, Response
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from pydantic import BaseModel, create_model
from starlette.requests import ClientDisconnect

from sayable import Analysis, Shortener, __version__
from sayable.model.folder import FORMAT_VERSION
from sayable.parallel import usable_cores
from sayable.web.answers import Answer, Answerer, Question, refusal
from sayable.web.server import add_page
from sayable.workers import Workers

MAX_BODY_BYTES = 32_000_000

_INLINE_BYTES = 2048  # about a millisecond of work; more would hold up other requests
_LATENCY_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1, 5)


class Problem(BaseModel):
    error: str


class Shortened(BaseModel):
    short_title: str


_analysis_fields: dict[str, Any] = {field.name: (field.type, ...) for field in fields(Analysis)}
Analyzed = create_model("Analyzed", __base__=Shortened, **_analysis_fields)


class _Desk:
    """Answers small requests at once, and hands large ones to worker processes."""

    def __init__(self, shortener: Shortener) -> None:
        on_one_core = copy.copy(shortener)
        on_one_core.threads = 1
        self._answerer = Answerer(on_one_core)
        self._cores = shortener.threads or usable_cores()
        self.workers = Workers(self._answerer, self._cores)
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "sayable_requests", "Requests answered", ["path", "status"], registry=registry
        )
        self._titles = Counter("sayable_titles", "Titles shortened", registry=registry)
        self._seconds = Histogram(
            "sayable_request_seconds", "Time to answer", buckets=_LATENCY_BUCKETS, registry=registry
        )

    async def respond(self, request: Request, with_analysis: bool) -> Response:
        started = time.perf_counter()
        answer = await self._answer(request, with_analysis)
        self._requests.labels(request.scope["path"], answer.status).inc()
        self._titles.inc(answer.titles)
        self._seconds.observe(time.perf_counter() - started)
        return Response(answer.body, answer.status, media_type="application/json")

    async def _answer(self, request: Request, with_analysis: bool) -> Answer:
        body = bytearray()
        try:
            async for part in request.stream():
                body += part
                if len(body) > MAX_BODY_BYTES:
                    return refusal(413, f"the body is over {MAX_BODY_BYTES:,} bytes; split it")
        except ClientDisconnect:
            return refusal(400, "the body was cut short")
        question, workers = (bytes(body), with_analysis), self.workers
        if len(body) <= _INLINE_BYTES:
            return self._answerer(question)
        try:
            return await asyncio.wrap_future(workers.submit(question))
        except BrokenExecutor:
            if self.workers is workers:
                self.workers = Workers(self._answerer, self._cores)
            return refusal(503, "a worker process was stopped, and has been replaced; try again")


def create_app(shortener: Shortener | None = None) -> FastAPI:
    shortener = shortener or Shortener()
    desk = _Desk(shortener)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await asyncio.wrap_future(desk.workers.submit((b"", False)))  # starts the processes
        yield
        desk.workers.close()

    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(
        title="sayable", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None
    )

    @app.post("/v1/shorten", **_documented(Shortened))
    async def shorten(request: Request) -> Response:
        """Give each title its short title, or its own error."""
        return await desk.respond(request, with_analysis=False)

    @app.post("/v1/analyze", **_documented(Analyzed))
    async def analyze(request: Request) -> Response:
        """Give each title its short title, roles and confidence, or its own error."""
        return await desk.respond(request, with_analysis=True)

    @app.get("/v1/model")
    async def model() -> dict[str, Any]:
        """Say which model answers."""
        settings = shortener.model.settings
        return {
            "id": shortener.model.identity,
            "recipe": settings.recipe,
            "format_version": FORMAT_VERSION,
            "sayable_version": __version__,
            "metrics": settings.metrics,
        }

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """Report counts and timings to Prometheus."""
        return Response(generate_latest(desk.registry), media_type=CONTENT_TYPE_LATEST)

    add_page(app, "try.html")
    return app


def _documented(result: Any) -> dict[str, Any]:
    """Describe a route whose body FastAPI does not parse itself."""
    body = {"application/json": {"schema": Question.model_json_schema()}}
    return {
        "response_model": create_model(
            f"{result.__name__}Results", results=(list[result | Problem], ...)
        ),
        "responses": {status: {"model": Problem} for status in (400, 413, 422)},
        "openapi_extra": {"requestBody": {"required": True, "content": body}},
    }
