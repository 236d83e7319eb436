"""The OpenAPI description, made from the types that the routes check their bodies with."""

from collections.abc import Sequence
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from identifinder import __version__
from identifinder.integrations.server.messages import (
    MOST_BYTES,
    MOST_TEXTS,
    Operation,
    Refusal,
    reply,
)


def route(operations: Sequence[Operation], needs_token: bool) -> Route:
    description = _description(operations, needs_token)

    async def show(_: Request) -> Response:
        return reply(description)

    return Route("/openapi.json", show)


def _description(operations: Sequence[Operation], needs_token: bool) -> dict[str, Any]:
    kinds = [Refusal, *(kind for each in operations for kind in (each.takes, each.gives) if kind)]
    references, schemas = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    content = {
        kind: {"content": {"application/json": {"schema": reference}}}
        for kind, reference in zip(kinds, references, strict=True)
    }
    paths = {}
    for each in operations:
        responses = {
            "200": {"description": "Done", **content[each.gives]},
            "4XX": {"description": "Refused, with the cause", **content[Refusal]},
        }
        described: dict[str, Any] = {
            "operationId": each.name,
            "summary": each.summary,
            "responses": responses,
        }
        if each.takes:
            described["requestBody"] = {"required": True, **content[each.takes]}
        paths[f"/{each.name}"] = {"post" if each.takes else "get": described}
    schemes = {scheme: {"type": "http", "scheme": scheme} for scheme in ("bearer", "basic")}
    limits = f"A body may have {MOST_BYTES // 2**20} MiB and {MOST_TEXTS:,} texts."
    return {
        "openapi": "3.1.0",
        "info": {"title": "identifinder", "version": __version__, "description": limits},
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": schemes},
        "security": [{scheme: []} for scheme in schemes if needs_token],
    }
