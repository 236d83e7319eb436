"""Who may call the server, and keeping what they send out of its log."""

import asyncio
import logging
import traceback
from base64 import b64decode
from contextlib import suppress
from functools import lru_cache
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from identifinder.integrations.server.messages import Refusal, reply

log = logging.getLogger("identifinder")

_SECONDS_TO_LINGER = 5


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def log_failure(what: str, error: BaseException) -> None:
    """Where it failed, but not the message, which may quote a user's text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s failed with %s:\n%s", what, type(error).__name__, frames.rstrip())


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, learning: bool) -> None:
        self._app = app
        self._token = None if token is None else token.encode()
        self._watching_webhooks = learning

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if headers.get("connection", "").lower() == "close":
            receive, send = _lingering(receive, send)
        try:
            await (self._refusal(scope, headers) or self._app)(scope, receive, send)
        except Exception as error:
            log_failure("A request", error)
            failure = reply(Refusal(f"the server failed with {type(error).__name__}"), 500)
            await failure(scope, receive, send)

    def _refusal(self, scope: Scope, headers: Headers) -> Response | None:
        if scope["method"] == "POST" and _is_from_another_site(headers):
            return reply(Refusal("a page of another site may not post here"), 403)
        if self._token is None and not _is_local(scope, headers):
            cause = "a server without a token answers only as localhost or a loopback address"
            return reply(Refusal(cause), 403)
        if self._token is not None and not compare_digest(_offered_token(headers), self._token):
            if self._watching_webhooks and scope["path"] == "/webhook":
                self._watching_webhooks = False
                log.warning(
                    "A webhook came without the token, so its annotation is not learnt. Label "
                    "Studio sends it only if the backend's URL is http://user:TOKEN@HOST:PORT"
                )
            cause = "give the server's token, as a bearer token or as the password"
            return reply(Refusal(cause), 401, {"WWW-Authenticate": 'Basic realm="identifinder"'})
        # The only way for a form to send JSON, and old browsers do not say where a form was.
        if headers.get("content-type", "").lower().startswith("text/plain"):
            return reply(Refusal("send the body as application/json"), 415)
        return None


def _lingering(receive: Receive, send: Send) -> tuple[Receive, Send]:
    """Closing on a client that is still sending resets it, and it never reads the refusal."""
    is_sending = True

    async def noting() -> Message:
        nonlocal is_sending
        message = await receive()
        is_sending = message.get("more_body", False)
        return message

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.body":
            await send({**message, "more_body": True})
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_LINGER):
                    while is_sending:
                        await noting()
            message = {"type": "http.response.body"}
        await send(message)

    return noting, sending


def _is_from_another_site(headers: Headers) -> bool:
    if site := headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _is_local(scope: Scope, headers: Headers) -> bool:
    """The name counts too: a site can point its own at 127.0.0.1, and is then no other site."""
    host = headers.get("host", "localhost")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    return is_loopback(name) and is_loopback((scope.get("client") or ["localhost"])[0])


def _offered_token(headers: Headers) -> bytes:
    scheme, _, credentials = headers.get("authorization", "").encode("latin-1").partition(b" ")
    if scheme.lower() == b"bearer":
        return credentials.strip()
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return b64decode(credentials).partition(b":")[2]
    return b""
