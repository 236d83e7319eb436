"""Reading a request's JSON within the limits, doing its work, and replying."""

import asyncio
import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from identifinder.formats.io.json_values import dump_json

MOST_BYTES = 16 * 2**20
MOST_TEXTS = 100_000
_SECONDS_FOR_BODY = 60
# Less than this is done sooner than it is handed to a thread, and holds up no other request.
_QUICK_BYTES = 4096
# Each thread that tags keeps a cache of words, so more threads than cores only cost memory.
_THREADS = ThreadPoolExecutor(os.cpu_count())


class Refusal(msgspec.Struct):
    """Why the request was not carried out."""

    error: str


def reply(content: object, status: int = 200, headers: Any = None) -> Response:
    return Response(dump_json(content), status, headers, "application/json")


async def refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return reply(Refusal(error.detail), error.status_code, error.headers)
    return reply(Refusal(str(error)), 422)


class Operation:
    """A function as a route of its name. Its annotations say what JSON it takes and gives.

    One that ``blocks`` waits for the disk, and must not queue behind long texts.
    """

    def __init__(self, work: Callable[..., object], *, blocks: bool = False) -> None:
        self._work, self._blocks = work, blocks
        self.name, self.summary = work.__name__, work.__doc__
        self.takes, self.gives = work.__annotations__.get("body"), work.__annotations__["return"]
        self.route = Route(f"/{self.name}", self._handle, methods=["POST" if self.takes else "GET"])

    async def _handle(self, request: Request) -> Response:
        if self.takes is None:
            return reply(self._work())
        content = await _content(request)
        if len(content) <= _QUICK_BYTES and not self._blocks:
            return self._answer(content)
        threads = None if self._blocks else _THREADS
        return await asyncio.get_running_loop().run_in_executor(threads, self._answer, content)

    def _answer(self, content: bytes) -> Response:
        return reply(self._work(_parsed(content, self.takes)))


async def _content(request: Request) -> bytes:
    _check_size(int(request.headers.get("content-length", 0)))
    chunks, size = [], 0
    try:
        async with asyncio.timeout(_SECONDS_FOR_BODY):
            async for chunk in request.stream():
                _check_size(size := size + len(chunk))
                chunks.append(chunk)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"the body did not arrive in {_SECONDS_FOR_BODY} s") from None
    return b"".join(chunks)


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise HTTPException(413, f"the body is over the limit of {MOST_BYTES // 2**20} MiB")


def _parsed(content: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        pass
    # The slower parser takes byte-order marks and lone surrogates, and places a fault better.
    try:
        return msgspec.convert(json.loads(content), kind)
    except msgspec.ValidationError as error:
        raise HTTPException(422, str(error)) from None
    except ValueError as error:
        raise HTTPException(400, f"the body is not JSON: {error}") from None
    except RecursionError:
        raise HTTPException(400, "the JSON is nested too deeply") from None
