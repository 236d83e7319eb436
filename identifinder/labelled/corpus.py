"""Labelled documents as flat arrays, ready to train on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME
from identifinder.document import Document, document_error
from identifinder.errors import warn
from identifinder.kernels.tables import distinct, mix_all
from identifinder.support.arrays import Array, Indices, Mask, bounds_of, owners_of
from identifinder.text import scanner
from identifinder.text.repair import in_copy, in_text
from identifinder.text.scanner import Regions, Tokens, scan, scan_regions
from identifinder.text.vocabulary import Words, vocabulary

# The class of a token that nobody annotated.
UNKNOWN = -1
FOLDS = 10
_BLOCKS = 50
# In tokens. Weights are fitted, and text is held out, a sentence at a time. So a longer one, as
# in a token file with no blank line, is divided into parts of about the second length.
_LONGEST_SENTENCE, _PART = 300, 50


@dataclass(frozen=True)
class Corpus:
    """Class ``c`` is ``labels[c - 1]``; class 0 is NOT_A_NAME."""

    tokens: Tokens
    labels: tuple[str, ...]
    classes: Indices  # [token]
    opens: Mask  # [token] whether a run of its class starts here, NOT_A_NAME's included
    unannotated: Mask  # [sentence, class] classes that may hide among its NOT_A_NAME tokens
    word_ids: Indices  # [token] into words
    words: Words
    word_firsts: Indices  # [word] its first token, before any selection
    cut: Mask  # [token] it starts inside a word, where only a label could have cut it

    @property
    def class_count(self) -> int:
        return len(self.labels) + 1

    @cached_property
    def sentence_ids(self) -> Indices:
        """[token]"""
        return owners_of(self.tokens.sentence_bounds)

    @cached_property
    def closes(self) -> Mask:
        """[token] whether a run of its class ends here."""
        return np.append(self.opens[1:], True)[: len(self.opens)]

    @cached_property
    def names(self) -> Indices:
        """[name, (first token, stop token, class)]"""
        named = self.classes > NOT_A_NAME
        firsts, lasts = np.flatnonzero(named & self.opens), np.flatnonzero(named & self.closes)
        return np.column_stack([firsts, lasts + 1, self.classes[firsts]]).astype(np.int32)

    @cached_property
    def folds(self) -> Indices:
        """[sentence] one of ``FOLDS``, such that a fold is new to the others as fresh text is.

        Neighbouring sentences and whole documents stay together, as do copies of a sentence.
        """
        bounds, documents = self.tokens.sentence_bounds, self.tokens.document_bounds
        block = bounds[-1] / _BLOCKS
        owners = owners_of(documents)
        whole = np.diff(bounds[documents])[owners] <= 2 * block
        blocks = np.where(whole, bounds[documents[owners]], bounds[:-1]) // block
        folds = np.unique(blocks, return_inverse=True)[1] % FOLDS
        positions = np.arange(bounds[-1]) - bounds[self.sentence_ids]
        copies, firsts = distinct(
            np.add.reduceat(mix_all(self.tokens.keys, positions), bounds[:-1])
        )
        return np.asarray(folds[firsts[copies]], np.int32)

    def findable(self, firsts: Array, stops: Array) -> Mask:
        """Whether tagging could give these spans: it cuts no word."""
        cut = np.append(self.cut, False)
        return np.asarray(~(cut[firsts] | cut[stops]))

    def with_unlabelled_classes(self, count: int) -> "Corpus":
        """With further classes, which nobody looked for anywhere."""
        unannotated = np.pad(self.unannotated, ((0, 0), (0, count)), constant_values=True)
        return replace(self, labels=(*self.labels, *[""] * count), unannotated=unannotated)

    def select(self, sentences: Mask) -> "Corpus":
        """The chosen sentences, in their documents. ``words`` stays whole."""
        tokens, kept = self.tokens, sentences[self.sentence_ids]
        chosen = tokens._replace(
            starts=tokens.starts[kept],
            ends=tokens.ends[kept],
            keys=tokens.keys[kept],
            glued=tokens.glued[kept],
            sentence_bounds=bounds_of(np.diff(tokens.sentence_bounds)[sentences]),
            sentence_case=tokens.sentence_case[sentences],
            document_bounds=bounds_of(sentences)[tokens.document_bounds],
        )
        return replace(
            self,
            tokens=chosen,
            classes=self.classes[kept],
            opens=self.opens[kept],
            unannotated=self.unannotated[sentences],
            word_ids=self.word_ids[kept],
            cut=self.cut[kept],
        )


def build_corpus(documents: Sequence[Document], labels: Sequence[str]) -> Corpus:
    """Tokens are cut at the edges of entities, and no sentence ends inside one."""
    tokens = whole = scan(documents, repaired=True)
    entities, gaps = _spans(documents, labels, in_text(tokens.edits, tokens.offsets))
    entities[:, :2], gaps = in_copy(tokens.edits, entities[:, :2]), in_copy(tokens.edits, gaps)
    tokens = _join_sentences(_cut_tokens(tokens, entities[:, :2].ravel()), entities)
    cut = np.ones(len(tokens.starts), np.bool_)
    cut[np.searchsorted(tokens.starts, whole.starts)] = False
    classes = np.zeros(len(tokens.starts), np.int32)
    _paint(classes, *_covered(tokens, gaps), UNKNOWN)
    firsts, stops = _covered(tokens, entities)
    _paint(classes, firsts, stops, entities[:, 2])
    if blank := int((firsts == stops).sum()):
        warn(f"{blank} entities hold nothing but white space, and are not trained on")
    tokens = _divide_long_sentences(tokens, entities)
    opens = np.diff(classes, prepend=UNKNOWN - 1) != 0
    opens[firsts[firsts < stops]] = opens[tokens.sentence_bounds[:-1]] = True
    unannotated = np.zeros((len(documents), len(labels) + 1), np.bool_)
    for row, document in zip(unannotated, documents, strict=True):
        if document.classes is not None:
            row[1:] = [label not in document.classes for label in labels]
    unannotated = unannotated[owners_of(tokens.document_bounds)]
    word_ids, word_firsts, words = vocabulary(tokens)
    return Corpus(
        tokens, tuple(labels), classes, opens, unannotated, word_ids, words, word_firsts, cut
    )


def _spans(
    documents: Sequence[Document], labels: Sequence[str], offsets: Indices
) -> tuple[Array, Array]:
    """Entities (start, end, class) and unlabelled stretches, as offsets into the whole batch."""
    class_of = {label: index for index, label in enumerate(labels, 1)}
    entities, gaps = [], []
    for document, offset in zip(documents, offsets.tolist(), strict=False):
        size, reached = len(document.text), 0
        for entity in sorted(document.entities, key=lambda entity: entity.start):
            if not 0 <= entity.start < entity.end <= size:
                raise document_error(document, f"{entity} is empty or lies outside the text")
            if entity.start < reached:
                raise document_error(document, f"{entity} overlaps the entity before it")
            reached = entity.end
            entities.append((offset + entity.start, offset + reached, class_of[entity.label]))
        for start, end in document.unlabelled_spans:
            gaps.append((offset + max(start, 0), offset + min(end, size)))
    return np.array(entities, np.int32).reshape(-1, 3), np.array(gaps, np.int32).reshape(-1, 2)


def _covered(tokens: Tokens, spans: Array) -> tuple[Array, Array]:
    """The first token that each span touches, and the token after its last."""
    firsts = np.searchsorted(tokens.ends, spans[:, 0], side="right")
    return firsts, np.maximum(firsts, np.searchsorted(tokens.starts, spans[:, 1]))


def _paint(classes: Indices, firsts: Array, stops: Array, values: Array | int) -> None:
    bounds = bounds_of(stops - firsts)
    owners = owners_of(bounds)
    places = firsts[owners] + np.arange(bounds[-1]) - bounds[owners]
    classes[places] = np.broadcast_to(values, len(firsts))[owners]


def _cut_tokens(tokens: Tokens, edges: Array) -> Tokens:
    holders = np.searchsorted(tokens.starts, edges) - 1
    inside = holders >= 0
    inside[inside] = tokens.ends[holders[inside]] > edges[inside]
    cuts = np.unique(edges[inside])
    if not len(cuts):
        return tokens
    spans = np.empty((len(tokens.starts) + len(cuts), 3), np.int32)
    starts = spans[:, scanner.START] = np.sort(np.append(tokens.starts, cuts))
    spans[:, scanner.END] = np.sort(np.append(tokens.ends, cuts))
    spans[:, scanner.ROLE] = scanner.GIVEN_SENTENCES | scanner.WHOLE_TOKEN
    openings = np.searchsorted(starts, tokens.starts[tokens.sentence_bounds[:-1]])
    spans[openings, scanner.ROLE] |= scanner.OPENS_SENTENCE
    regions = Regions(spans, np.searchsorted(starts, tokens.offsets).astype(np.int32))
    cut = scan_regions(tokens.codes, tokens.characters, tokens.offsets, regions)
    return cut._replace(glued=np.isin(cut.starts, tokens.starts[tokens.glued]), edits=tokens.edits)


def _join_sentences(tokens: Tokens, entities: Array) -> Tokens:
    kept = ~_continues_a_name(tokens, entities)[tokens.sentence_bounds]
    if kept.all():
        return tokens
    return tokens._replace(
        sentence_bounds=tokens.sentence_bounds[kept],
        sentence_case=np.bitwise_or.reduceat(tokens.sentence_case, np.flatnonzero(kept[:-1])),
        document_bounds=bounds_of(kept[:-1])[tokens.document_bounds],
    )


def _divide_long_sentences(tokens: Tokens, entities: Array) -> Tokens:
    """Outside names, and after a full stop if one is near."""
    bounds, cuts = tokens.sentence_bounds, []
    long = np.flatnonzero(np.diff(bounds) > _LONGEST_SENTENCE)
    if not len(long):
        return tokens
    allowed = ~(_continues_a_name(tokens, entities)[:-1] | tokens.glued)
    merit = allowed * (1 + np.roll(tokens.codes[tokens.starts] == ord("."), 1))
    for sentence in long:
        for first in range(bounds[sentence] + _PART // 2, bounds[sentence + 1] - _PART, _PART):
            if allowed[cut := first + merit[first : first + _PART].argmax()]:
                cuts.append(cut)
    divided = np.union1d(bounds, cuts).astype(np.int32)
    return tokens._replace(
        sentence_bounds=divided,
        sentence_case=tokens.sentence_case[np.searchsorted(bounds, divided[:-1], "right") - 1],
        document_bounds=np.searchsorted(divided, bounds[tokens.document_bounds]).astype(np.int32),
    )


def _continues_a_name(tokens: Tokens, entities: Array) -> Mask:
    """[token + 1]"""
    inside = np.zeros(len(tokens.starts) + 1, np.int32)
    firsts, stops = _covered(tokens, entities)
    _paint(inside, np.minimum(firsts + 1, stops), stops, 1)
    return np.asarray(inside != 0)
