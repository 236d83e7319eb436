"""The tagger: a model, and the ways to run it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

import msgspec
import numpy as np

from identifinder.decoding.search import FIRST, STOP
from identifinder.document import Document, several
from identifinder.errors import InputError, ModelError, warn
from identifinder.labelled.calibration import Calibration
from identifinder.lexicon.languages import LANGUAGES
from identifinder.presets import PRESETS
from identifinder.quantities import LABELS, DateOrder
from identifinder.quantities.finder import Quantities
from identifinder.support.arrays import Allocator, Scores, fresh
from identifinder.support.container import (
    naming,
    pack,
    read_container,
    shipped,
    unpack,
    write_container,
)
from identifinder.support.files import StrPath
from identifinder.tagger import spans as results
from identifinder.tagger.always_tag import NameLists, checked_lists
from identifinder.tagger.language_watch import LanguageWatch
from identifinder.tagger.migrations import MIGRATIONS
from identifinder.tagger.model_file import KIND, Contents, name_key
from identifinder.tagger.spans import Spans
from identifinder.tagger.user_rules import UserRules, check_labels, matching_labels
from identifinder.tagger.worker import Worker
from identifinder.text.batching import Passage, batches, in_order
from identifinder.text.case import recase_text
from identifinder.text.repair import in_text
from identifinder.text.scanner import Tokens, scan, text_spans

SHIPPED = tuple(LANGUAGES)
_MOST_RECALL = 20

Frame = TypeVar("Frame")


def load(model: StrPath = "en") -> "Tagger":
    """Load a shipped model, "en", "es", "de", "fr" or "pt", or a model file."""
    path = shipped(f"{model}.idf") if model in SHIPPED else model
    if model not in SHIPPED and not os.path.exists(path):
        choices = f"{', '.join(SHIPPED)} or a model file's path"
        raise ModelError(f"{os.fspath(path)}: no such model: give {choices}")
    metadata, arrays = read_container(path, KIND, MIGRATIONS)
    with naming(path, KIND):
        contents = Contents.from_arrays(metadata, arrays)
    return Tagger(contents, LanguageWatch(str(model)) if model in SHIPPED else None)


class Tagger:
    """Finds names. Get one from ``load`` or ``train``.

    A tagger never changes. It can be pickled, forked and shared by threads.
    """

    def __init__(self, contents: Contents, watch: LanguageWatch | None = None) -> None:
        self._contents, self._watch = contents, watch
        self._description = described = contents.description
        language = described.quantities
        added = [*(LABELS if language else ()), *described.always_tag, *dict(described.patterns)]
        self._labels = tuple(dict.fromkeys([*described.labels, *added]))
        self._quantities = Quantities(language, self._labels) if language else None
        self._rules = UserRules(described, self._labels)
        self._is_plain = not self._rules and described.case is None and not described.only_labels
        # Taking and returning one is atomic, so there is no lock for a fork to inherit.
        self._idle_workers: list[Worker] = []

    @property
    def labels(self) -> tuple[str, ...]:
        return self._labels

    def tag(
        self,
        text: str | Document,
        *,
        confidence: bool = False,
        min_confidence: float = 0.0,
        recall: float = 0.0,
        values: bool | DateOrder = False,
    ) -> Document:
        """Return a document with the names in ``text``.

        A ``Document`` keeps its id, fields, tokens and sentences, and is not itself changed.

        Args:
            confidence: Give each entity the probability that its span and label are right.
            min_confidence: Leave out the entities below this probability.
            recall: Log odds added for each name: 1 to 3 finds more, and a negative value fewer.
            values: Give dates, times, sums and percentages a value, where the text settles one.
                "dmy" or "mdy" also says how to read 03/04/2021.
        """
        if values:
            found = self.tag(
                text, confidence=confidence, min_confidence=min_confidence, recall=recall
            )
            return self._valuer(values)(found)
        plain = self._is_plain and not (confidence or min_confidence or recall)
        if plain and type(text) is str:
            if self._watch:
                self._watch((text,))
            worker = self._take_worker()
            entities = worker.entities(text)
            self._idle_workers.append(worker)
            if entities is not None:
                return Document(text, entities)
        return next(results.documents(self._run([text], confidence, min_confidence, recall, 1)))

    def tag_many(
        self,
        texts: Iterable[str | Document],
        *,
        confidence: bool = False,
        min_confidence: float = 0.0,
        recall: float = 0.0,
        values: bool | DateOrder = False,
        threads: int = 1,
    ) -> Iterator[Document]:
        """As ``tag`` for each text: lazily, in order, and much faster."""
        found = results.documents(self._run(texts, confidence, min_confidence, recall, threads))
        return map(self._valuer(values), found) if values else found

    def spans(
        self,
        texts: Iterable[str | Document],
        *,
        confidence: bool = False,
        min_confidence: float = 0.0,
        recall: float = 0.0,
        threads: int = 1,
    ) -> Spans:
        """As ``tag_many``, but the names come as arrays, with no object for each."""
        tagged = self._run(texts, confidence, min_confidence, recall, threads)
        return results.joined(tagged, self._labels, confidence)

    def tag_frame(
        self, frame: Frame, column: str = "text", *, keep: Sequence[str] | None = None, **how: Any
    ) -> Frame:
        """Tag a column of a pandas, Polars or Arrow table. The keywords are as for ``tag_many``.

        The result is a table of the same kind with a row for each entity: the place of its
        ``row`` in the input, its fields, and the columns to ``keep``, by default all the others.
        """
        from identifinder.tagger.frames import entity_frame

        valuer = self._valuer(values) if (values := how.pop("values", False)) else None
        return cast(Frame, entity_frame(partial(self.spans, **how), frame, column, keep, valuer))

    def posteriors(self, text: str | Document) -> Scores:
        """``[token, class]``: the model's probability that each token is in each class.

        Class 0 is "not a name", and the labels it was trained on follow. The tokens are the
        document's own, if it has any, and else those that ``tokenize`` finds in its text.
        """
        tokens, worker = self._scan([text]), self._take_worker()
        posteriors = worker.search(tokens, posteriors=True).posteriors
        self._idle_workers.append(worker)
        if isinstance(text, str) or text.tokens is None:
            # The model may have older rules, or have read a repaired text.
            asked = tokens if self._description.case == "speech" else scan([text])
            starts, ends = in_text(asked.edits, asked.starts), in_text(asked.edits, asked.ends)
        else:
            starts, ends = np.array(text.tokens, np.int64).reshape(-1, 2).T
        firsts = np.searchsorted(in_text(tokens.edits, tokens.ends), starts, "right")
        written = firsts < np.searchsorted(in_text(tokens.edits, tokens.starts), ends)
        rows = np.zeros((len(starts), posteriors.shape[1]), np.float32)
        rows[written], rows[~written, 0] = posteriors[firsts[written]], 1
        return rows

    def adapt(self, texts: Iterable[str | Document]) -> "Tagger":
        """A new tagger that takes its informativeness scores from this collection."""
        from identifinder.informativeness import collect

        if "unlabelled" not in PRESETS[preset := self._description.preset].takes:
            warn(f"a {preset} model uses no word statistics, so adapting it changes nothing")
            return self
        model = self._contents.model.adapt(collect(several(texts), split_tokens=True))
        return Tagger(replace(self._contents, model=model), self._watch)

    def always_tag(self, names: NameLists) -> "Tagger":
        """A new tagger that also finds the names listed under each label, without retraining."""
        lists = dict(self._description.always_tag)
        for label, listed in checked_lists(names).items():
            lists[label] = [*lists.get(label, ()), *listed]
        check_labels(names)
        return self._described(always_tag=lists)

    def never_tag(self, names: Iterable[str]) -> "Tagger":
        """A new tagger that finds no entity that is one of these names, or lies within one."""
        listed = checked_lists({"never_tag": names})["never_tag"]
        return self._described(never_tag=[*self._description.never_tag, *listed])

    def with_pattern(self, label: str, pattern: str) -> "Tagger":
        """A new tagger that also gives this label to each match of a regular expression."""
        check_labels([label])
        return self._described(patterns=[*self._description.patterns, (label, pattern)])

    def only_labels(self, labels: Iterable[str]) -> "Tagger":
        """A new tagger that gives only entities with these labels. ``*`` matches anything."""
        kept = self._description.only_labels or self._labels
        return self._described(only_labels=matching_labels(labels, kept))

    def exact(self) -> "Tagger":
        """A new tagger that scores every token, and passes over none as surely no name."""
        return self._described(skipping=False)

    def has_seen(self, name: str) -> bool:
        """Whether this string was a name in the training data."""
        if self._description.case:
            name = recase_text(name, self._description.case)
        seen, key = self._contents.seen_names, np.uint64(name_key(name))
        return bool(np.searchsorted(seen, key, "right") > np.searchsorted(seen, key))

    def save(self, path: StrPath, *, self_contained: bool = False) -> None:
        """Write one file, whole or not at all.

        It refers to a lexicon that comes with the package, unless it is ``self_contained``.
        """
        write_container(path, KIND, *self._contents.arrays(self_contained))

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_bytes, (pack(KIND, *self._contents.arrays()),)

    def __repr__(self) -> str:
        return f"<Tagger {self._description.preset}: {', '.join(self._labels)}>"

    def _valuer(self, values: bool | DateOrder) -> Callable[[Document], Document]:
        from identifinder.quantities.values import valuer

        return valuer(self._description.quantities, values)

    def _described(self, **changes: Any) -> "Tagger":
        description = msgspec.structs.replace(self._description, **changes)
        return Tagger(replace(self._contents, description=description), self._watch)

    def _run(
        self,
        texts: Iterable[str | Document],
        confidence: bool,
        min_confidence: float,
        recall: float,
        threads: int,
    ) -> Iterator[results.Tagged]:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
        if not abs(recall) <= _MOST_RECALL:
            raise InputError(f"recall must be from {-_MOST_RECALL} to {_MOST_RECALL}, not {recall}")
        if threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        work = partial(self._tag_batch, confidence, min_confidence, recall)
        return in_order(work, batches(several(texts)), threads)

    def _tag_batch(
        self, confidence: bool, min_confidence: float, recall: float, batch: list[Passage]
    ) -> Spans:
        items, worker = [passage.content for passage in batch], self._take_worker()
        if self._watch:
            self._watch(items)
        tokens = self._scan(items, worker.allocate)
        weighed = confidence or min_confidence > 0
        search = worker.search(tokens, recall=recall, confidence=weighed)
        names, sure = search.names, None
        if weighed:
            sure = Calibration(*self._description.calibration).apply(search.probabilities).round(4)
        if self._quantities:
            names, sure = self._quantities.added(items, tokens, names, sure)
        else:
            names[:, FIRST], names[:, STOP] = (
                tokens.starts[names[:, FIRST]],
                tokens.ends[names[:, STOP] - 1],
            )
        if sure is not None:
            names, sure = names[sure >= min_confidence], sure[sure >= min_confidence]
        documents, starts, ends, classes = names.T
        starts, ends = text_spans(tokens, documents, starts, ends)
        spans = Spans(
            documents, starts, ends, classes - 1, sure if confidence else None, self._labels
        )
        spans = self._rules.apply(items, tokens, spans) if self._rules else spans
        self._idle_workers.append(worker)
        return results.only(spans, wanted) if (wanted := self._description.only_labels) else spans

    def _scan(self, texts: Sequence[str | Document], allocate: Allocator = fresh) -> Tokens:
        if case := self._description.case:
            texts = [
                recase_text(item, case)
                if isinstance(item, str)
                else msgspec.structs.replace(item, text=recase_text(item.text, case))
                for item in texts
            ]
        return scan(texts, self._description.scanner, repaired=True, allocate=allocate)

    def _take_worker(self) -> Worker:
        try:
            return self._idle_workers.pop()
        except IndexError:
            return Worker(self._contents.model, self._description, self._quantities)


def _from_bytes(content: bytes) -> Tagger:
    stored = unpack(np.frombuffer(content, np.uint8), KIND, MIGRATIONS)
    return Tagger(Contents.from_arrays(*stored))
