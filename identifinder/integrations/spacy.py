"""The spaCy component: ``nlp.add_pipe("identifinder", config={"model": "en"})``.

spaCy imports this module for every pipeline it makes, so the tagger is imported only on use.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, Self

from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span, Token
from spacy.training import Example
from spacy.util import minibatch

import identifinder
from identifinder.document import Entity
from identifinder.errors import ModelError, warn
from identifinder.quantities import DateOrder

if TYPE_CHECKING:
    from identifinder.tagger.tagger import Tagger

__all__ = ["Recogniser"]

Alignment = Literal["strict", "contract", "expand"]

_MODEL_FILE = "model.idf"
# Each setting that fills an attribute of ``span._``.
_EXTENSIONS = {"confidence": "confidence", "values": "value"}


class Recogniser:
    """Sets ``doc.ents`` from the text of each ``Doc``. The settings are those of the factory."""

    def __init__(
        self, model: str, options: dict[str, Any], alignment: Alignment, overwrite: bool
    ) -> None:
        self._model = model
        self._tagger: Tagger | None = None
        self._options = options
        self._alignment = alignment
        self._overwrite = overwrite
        self._has_warned = False
        self._register_extension()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._register_extension()

    @property
    def tagger(self) -> "Tagger":
        """Loaded on first use: a saved pipeline must not need the file that it was made from."""
        if self._tagger is None:
            self._tagger = identifinder.load(self._model)
        return self._tagger

    @tagger.setter
    def tagger(self, tagger: "Tagger") -> None:
        self._tagger = tagger

    @property
    def labels(self) -> tuple[str, ...]:
        try:
            return self.tagger.labels
        except ModelError:
            # spacy.load asks before it calls from_disk, when the first file may be long gone.
            return ()

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.tagger.tag(doc.text, **self._options).entities)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            tagged = self.tagger.tag_many([doc.text for doc in batch], **self._options)
            for doc, document in zip(batch, tagged, strict=True):
                yield self._annotate(doc, document.entities)

    def score(self, examples: Iterable[Example], **_: object) -> dict[str, Any]:
        """What ``nlp.evaluate`` and ``spacy benchmark accuracy`` call."""
        return dict(get_ner_prf(examples))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.tagger.save(Path(path) / _MODEL_FILE)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._tagger = identifinder.load(Path(path) / _MODEL_FILE)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            return (Path(folder) / _MODEL_FILE).read_bytes()

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            (Path(folder) / _MODEL_FILE).write_bytes(content)
            return self.from_disk(folder)

    def _register_extension(self) -> None:
        """In every process that holds the component, even one that only receives its results."""
        for option, name in _EXTENSIONS.items():
            if self._options.get(option) and not Span.has_extension(name):
                Span.set_extension(name, default=None)

    def _annotate(self, doc: Doc, entities: Sequence[Entity]) -> Doc:
        spans = [] if self._overwrite else list(doc.ents)
        # spaCy marks a blocked token as beginning an entity that has no label.
        marks = doc.to_array(["ENT_IOB", "ENT_TYPE"])
        [places] = (marks == [Token.iob_strings().index("B"), 0]).all(axis=1).nonzero()
        blocked = [doc[place : place + 1] for place in places.tolist()]
        earlier = {token for span in spans + blocked for token in range(span.start, span.end)}
        free_from = 0
        for entity in entities:
            span = doc.char_span(
                entity.start, entity.end, entity.label, alignment_mode=self._alignment
            )
            if not span or span.start < free_from:
                self._warn_of_loss(entity)
            elif earlier.isdisjoint(range(span.start, span.end)):
                for name in _EXTENSIONS.values():
                    if (fact := getattr(entity, name)) is not None:
                        span._.set(name, fact)
                spans.append(span)
                free_from = span.end
        doc.set_ents(spans, blocked=blocked)
        return doc

    def _warn_of_loss(self, entity: Entity) -> None:
        if not self._has_warned:
            self._has_warned = True
            hint = '; alignment="expand" widens them to whole tokens' * (
                self._alignment != "expand"
            )
            warn(
                f"names that spaCy's tokens cannot hold are left out, such as {entity.text!r}{hint}"
            )


@Language.factory(  # type: ignore[untyped-decorator]
    "identifinder",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_config={
        "model": None,
        "confidence": False,
        "min_confidence": 0.0,
        "recall": 0.0,
        "alignment": "strict",
        "overwrite": False,
        "values": False,
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_recogniser(
    nlp: Language,
    name: str,
    model: str | None,
    confidence: bool,
    min_confidence: float,
    recall: float,
    alignment: Alignment,
    overwrite: bool,
    values: bool | DateOrder = False,
) -> Recogniser:
    if model is None:
        from identifinder.support.container import shipped_files

        model = nlp.lang if list(shipped_files(f"{nlp.lang}.idf")) else "en"
    options = {"confidence": confidence, "min_confidence": min_confidence, "recall": recall}
    return Recogniser(model, {**options, "values": values}, alignment, overwrite)
