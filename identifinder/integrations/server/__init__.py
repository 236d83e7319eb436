"""The HTTP server: ``/tag``, ``/redact``, a page to try them on, and a Label Studio backend."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from identifinder.errors import InputError, require
from identifinder.support.files import StrPath

if TYPE_CHECKING:
    from starlette.applications import Starlette

    from identifinder.tagger.tagger import Tagger

__all__ = ["create_app", "serve"]

_SHORTEST_TOKEN = 8


def create_app(
    model: "Tagger | StrPath" = "en", *, learn: StrPath | None = None, token: str | None = None
) -> "Starlette":
    """An ASGI application with its model loaded and compiled. The arguments are ``serve``'s."""
    require("starlette", "serve", "The server")
    from starlette.applications import Starlette
    from starlette.exceptions import HTTPException
    from starlette.middleware import Middleware

    from identifinder.integrations.server import api, label_studio, openapi
    from identifinder.integrations.server.guard import Guard
    from identifinder.integrations.server.learning import Learner
    from identifinder.integrations.server.messages import refusal
    from identifinder.integrations.server.models import Models

    if token is not None and len(token) < _SHORTEST_TOKEN:
        raise InputError(f"the token must have at least {_SHORTEST_TOKEN} characters")
    models = Models(model)
    learner = None if learn is None else Learner(learn, models)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        if learner:
            learner.start()
        yield
        if learner:
            learner.close()

    operations = [*api.operations(models, learner), *label_studio.operations(models, learner)]
    return Starlette(
        routes=[
            *(operation.route for operation in operations),
            api.page(models),
            openapi.route(operations, token is not None),
        ],
        middleware=[Middleware(Guard, token, learner is not None)],
        exception_handlers={HTTPException: refusal, InputError: refusal},
        lifespan=lifespan,
    )


def serve(
    model: "Tagger | StrPath" = "en",
    *,
    host: str = "127.0.0.1",
    port: int = 9090,
    learn: StrPath | None = None,
    token: str | None = None,
) -> None:
    """Answer requests until interrupted.

    Args:
        port: With 0, any free one.
        learn: A folder in which to keep Label Studio's annotations, and the model trained on them.
        token: What every request must carry, as a bearer token or as the password of basic
            authentication. Without one, ``host`` must be a loopback address.
    """
    uvicorn = require("uvicorn", "serve", "The server")
    protocol = require(f"{__name__}.protocol", "serve", "The server")
    require("starlette", "serve", "The server")
    from identifinder.integrations.server.guard import is_loopback
    from identifinder.support.progress import announce

    if token is None and not is_loopback(host):
        raise InputError(
            f"other machines could reach {host!r}, so the server needs a token: "
            "set IDENTIFINDER_TOKEN, or give --token-file"
        )
    if not 0 <= port < 2**16:
        raise InputError(f"the port must be from 0 to 65535, not {port}")
    # Bound first, so that a port in use fails at once. It listens only when all is ready.
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        # Or a reply's body would wait 40 ms behind its headers on some event loops.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
        settings = uvicorn.Config(
            create_app(model, learn=learn, token=token),
            access_log=False,
            http=protocol.BoundedProtocol,
            log_level="warning",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=10,
            ws="none",
        )
        listener.listen()
        shown = f"[{host}]" if ":" in host else host
        announce(f"Listening on http://{shown}:{listener.getsockname()[1]}")
        uvicorn.Server(settings).run([listener])
