"""The server's own routes."""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from identifinder.document import Document, Entity
from identifinder.integrations.server.learning import Learner, Progress
from identifinder.integrations.server.messages import MOST_TEXTS, Operation
from identifinder.integrations.server.models import SAMPLE, Models
from identifinder.quantities import DateOrder
from identifinder.redaction import Redactor
from identifinder.redaction.options import Style
from identifinder.support import pages
from identifinder.support.colours import Palette

Texts = Annotated[list[str], msgspec.Meta(max_length=MOST_TEXTS)]


class Tag(msgspec.Struct, forbid_unknown_fields=True):
    """Texts in which to find the names, with the options of `identifinder tag`."""

    texts: Texts
    confidence: bool = False
    min_confidence: float = 0.0
    recall: float = 0.0
    values: bool | DateOrder = False


class Redact(msgspec.Struct, forbid_unknown_fields=True):
    """Texts in which to hide personal data."""

    texts: Texts
    style: Style = "label"


class Row(msgspec.Struct, gc=False):
    """A document, as a line of JSONL has it."""

    id: None
    text: str
    entities: list[Entity]


class Documents(msgspec.Struct):
    """One for each text, in order."""

    documents: list[Row]


class Health(msgspec.Struct, omit_defaults=True):
    """The model that is serving."""

    status: Literal["UP"]
    model_version: str
    labels: tuple[str, ...]
    learning: Progress | None = None


def operations(models: Models, learner: Learner | None) -> list[Operation]:
    # A model that is learning someone's new classes must not decide what is hidden.
    redactors = {style: Redactor(models.first.tagger, style=style) for style in get_args(Style)}
    for redactor in redactors.values():
        redactor.redact(SAMPLE)

    def tag(body: Tag) -> Documents:
        """Find the names in texts."""
        tagger = models.current.tagger
        if len(body.texts) == 1 and body == Tag(body.texts):
            return _rows([tagger.tag(body.texts[0])])
        return _rows(tagger.tag_many(**msgspec.structs.asdict(body)))

    def redact(body: Redact) -> Documents:
        """Hide personal data in texts. The entities are the stand-ins."""
        return _rows(redactors[body.style].redact_many(body.texts))

    def health() -> Health:
        """Say which model is serving, and how the learning stands."""
        progress = learner.progress if learner else None
        tagger, version = models.current
        return Health("UP", version, tagger.labels, progress)

    return [Operation(tag), Operation(redact), Operation(health)]


def page(models: Models) -> Route:
    async def show(_: Request) -> Response:
        palette = Palette()
        colours = {label: palette[label].css for label in models.current.tagger.labels}
        content = pages.render(
            "integrations/server/page.html", colours=colours, styles=get_args(Style), sample=SAMPLE
        )
        return HTMLResponse(content, headers={"Content-Security-Policy": "frame-ancestors 'none'"})

    return Route("/", show)


def _rows(documents: Iterable[Document]) -> Documents:
    return Documents([Row(None, each.text, each.entities) for each in documents])
