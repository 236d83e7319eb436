"""A recogniser that puts a tagger inside Presidio, which then needs no spaCy model."""

from collections.abc import Mapping, Sequence
from typing import Any

from presidio_analyzer import AnalyzerEngine, EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import SpacyNlpEngine

import identifinder
from identifinder.support.files import StrPath

__all__ = ["IdentifinderRecognizer", "analyzer"]

# Presidio's names. It has none for sums and percentages.
_ENTITY_TYPES = {"DATE": "DATE_TIME", "TIME": "DATE_TIME", "MONEY": None, "PERCENT": None}


class IdentifinderRecognizer(EntityRecognizer):  # type: ignore[misc]
    """Reports the tagger's entities, each with its confidence as the score.

    Args:
        model: A tagger, or what ``identifinder.load`` takes. By default that of the language.
        entity_types: Presidio's type for a label, or None to leave the label out.
        recall: As for ``Tagger.tag``.
    """

    def __init__(
        self,
        model: "identifinder.Tagger | StrPath | None" = None,
        *,
        supported_language: str = "en",
        entity_types: Mapping[str, str | None] = {},
        recall: float = 2.0,
    ) -> None:
        model = model or supported_language
        self._tagger = model if isinstance(model, identifinder.Tagger) else identifinder.load(model)
        types = {**_ENTITY_TYPES, **entity_types}
        self._types = {label: types.get(label, label) for label in self._tagger.labels}
        self._recall = recall
        supported = list(dict.fromkeys(filter(None, self._types.values())))
        super().__init__(supported, supported_language=supported_language)

    def load(self) -> None:
        """Presidio asks for this; the tagger is ready already."""

    def analyze(
        self, text: str, entities: Sequence[str] | None = None, nlp_artifacts: Any = None
    ) -> list[RecognizerResult]:
        wanted = entities or self.supported_entities
        found = self._tagger.tag(text, confidence=True, recall=self._recall).entities
        return [
            RecognizerResult(kind, entity.start, entity.end, entity.confidence)
            for entity in found
            if (kind := self._types[entity.label]) in wanted
        ]


def analyzer(
    model: "identifinder.Tagger | StrPath | None" = None, *, language: str = "en", **options: Any
) -> AnalyzerEngine:
    """Presidio's own recognisers and ours. The options are ``IdentifinderRecognizer``'s."""
    import spacy

    if not spacy.Language.has_factory("identifinder_lemmas"):
        spacy.Language.component("identifinder_lemmas", func=_lower_case_lemmas)
    # A blank pipeline still gives Presidio the words around a match, which raise its score.
    pipeline = spacy.blank(language)
    pipeline.add_pipe("identifinder_lemmas")
    engine = SpacyNlpEngine(models=[{"lang_code": language, "model_name": ""}])
    engine.nlp = {language: pipeline}
    made = AnalyzerEngine(nlp_engine=engine, supported_languages=[language])
    made.registry.remove_recognizer("SpacyRecognizer")
    made.registry.add_recognizer(
        IdentifinderRecognizer(model, supported_language=language, **options)
    )
    return made


def _lower_case_lemmas(document: Any) -> Any:
    for token in document:
        token.lemma_ = token.lower_
    return document
