"""The taggers we measure against: CRFsuite, spaCy's small model, and spaCy trained on our data.

``python -m benchmarks.peers FILE -o MODEL`` is CRFsuite's whole training command.
"""

import argparse
import random
import re
import tempfile
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

import identifinder
from identifinder import Document, Entity
from identifinder.document import Span
from identifinder.text import tokenize

CRFSUITE_SETTINGS = {
    "c1": 0.1,
    "c2": 0.1,
    "max_iterations": 100,
    "feature.possible_transitions": True,
}
_REPEATS = re.compile(r"(.)\1+")


class _ShapeTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        kind = "X" if letter.isupper() else "x" if letter.isalpha() else letter
        self[code] = "d" if letter.isdigit() else kind
        return self[code]


_SHAPES = _ShapeTable()


def features(words: Sequence[str]) -> list[list[str]]:
    """The word, its affixes and collapsed shape, and the words and shapes within two of it."""
    lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    shapes = ["<s>", "<s>", *map(_shape, words), "</s>", "</s>"]
    return [
        [
            "bias",
            "w=" + word,
            "s=" + shapes[at],
            "suffix2=" + word[-2:],
            "suffix3=" + word[-3:],
            "suffix4=" + word[-4:],
            "prefix2=" + word[:2],
            "prefix3=" + word[:3],
            "w-2=" + lower[at - 2],
            "w-1=" + lower[at - 1],
            "w+1=" + lower[at + 1],
            "w+2=" + lower[at + 2],
            "s-2=" + shapes[at - 2],
            "s-1=" + shapes[at - 1],
            "s+1=" + shapes[at + 1],
            "s+2=" + shapes[at + 2],
        ]
        for at, word in enumerate(lower[2:-2], 2)
    ]


def _shape(word: str) -> str:
    if word.isalpha() and word.islower():
        return "x"
    return _REPEATS.sub(lambda run: run[1], word.translate(_SHAPES))


def sentences_of(document: Document) -> Iterator[tuple[list[Span], list[str]]]:
    """Each sentence's token spans and words: those given, or else our tokenizer's."""
    if document.entities or document.tokens is not None or document.sentences is not None:
        tokens, sentences = tokenize(document)
        bounds = [0, *(bisect_left(tokens, (end, end + 1)) for _, end in sentences)]
    else:
        # The same tokens; but cutting them in Python would halve CRFsuite's speed.
        from identifinder.text.scanner import scan

        scanned = scan([document.text])
        tokens = list(zip(scanned.starts.tolist(), scanned.ends.tolist(), strict=True))
        bounds = scanned.sentence_bounds.tolist()
    text = document.text
    for first, stop in pairwise(bounds):
        if spans := tokens[first:stop]:
            yield spans, [text[start:end] for start, end in spans]


def tagged_sentences(documents: Iterable[Document]) -> Iterator[tuple[list[str], list[str]]]:
    """Each sentence's words and IOB2 tags."""
    for document in documents:
        entities = document.entities[::-1]
        for spans, words in sentences_of(document):
            tags, previous = [], None
            for start, end in spans:
                while entities and entities[-1].end <= start:
                    entities.pop()
                entity = entities[-1] if entities and entities[-1].start < end else None
                tags.append(
                    f"{'I' if entity is previous else 'B'}-{entity.label}" if entity else "O"
                )
                previous = entity
            yield words, tags


def _entities(text: str, spans: Sequence[Span], tags: Sequence[str]) -> list[Entity]:
    found: list[Entity] = []
    previous = "O"
    for (start, end), tag in zip(spans, tags, strict=True):
        if tag != "O":
            if tag[0] == "I" and tag[2:] == previous[2:]:
                start = found.pop().start
            found.append(Entity(start, end, tag[2:], text[start:end]))
        previous = tag
    return found


def _without_gold(item: Document | str) -> Document:
    """The gold names would otherwise decide where tokens and sentences end."""
    return Document(item) if isinstance(item, str) else replace(item, entities=[])


def train_crfsuite(documents: Iterable[Document], path: Path) -> None:
    import pycrfsuite

    trainer = pycrfsuite.Trainer("lbfgs", CRFSUITE_SETTINGS, verbose=False)
    for words, tags in tagged_sentences(documents):
        trainer.append(features(words), tags)
    trainer.train(str(path))


class Crfsuite:
    """CRFsuite trained on ``documents``, behind the same methods as a ``Tagger``."""

    def __init__(self, documents: Iterable[Document]) -> None:
        import pycrfsuite

        self.decoder = pycrfsuite.Tagger()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "model.crfsuite"
            train_crfsuite(documents, path)
            self.decoder.open(str(path))

    def tag(self, item: Document | str) -> Document:
        document = _without_gold(item)
        for spans, words in sentences_of(document):
            document.entities += _entities(document.text, spans, self.decoder.tag(features(words)))
        return document

    def tag_many(self, items: Iterable[Document | str]) -> Iterator[Document]:
        return map(self.tag, items)


class SmallSpacy:
    """``en_core_web_sm`` with only its tokenizer and its NER, in batches."""

    UNUSED = ("tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer")
    # On whole documents, this is faster than spaCy's default of 256.
    BATCH = 16

    def __init__(self) -> None:
        import spacy

        self.nlp = spacy.load("en_core_web_sm", exclude=self.UNUSED)

    def tag_many(self, texts: Iterable[str]) -> Iterator[Document]:
        paired = ((text, text) for text in texts)
        for doc, text in self.nlp.pipe(paired, as_tuples=True, batch_size=self.BATCH):
            yield Document(
                text,
                [
                    Entity(span.start_char, span.end_char, span.label_, span.text)
                    for span in doc.ents
                ],
            )


class TrainedSpacy:
    """spaCy's default NER network, without vectors, trained on the same tokens as the others.

    As in ``spacy train``, the epoch that does best on ``dev`` is kept. Training stops after
    ``PATIENCE`` epochs without a gain, once ``FEWEST_UPDATES`` have been made.
    """

    PATIENCE = 3
    FEWEST_UPDATES = 300
    MOST_EPOCHS = 100
    BATCH = 16

    def __init__(self, documents: Iterable[Document], dev: Sequence[Document]) -> None:
        import spacy
        from spacy.tokens import Doc
        from spacy.training import Example

        spacy.util.fix_random_seed(0)
        self.nlp = spacy.blank("en")
        recogniser = self.nlp.add_pipe("ner")
        examples = [
            Example(Doc(self.nlp.vocab, words), Doc(self.nlp.vocab, words, ents=tags))
            for words, tags in tagged_sentences(documents)
        ]
        optimiser = self.nlp.initialize(lambda: examples)
        best, weights, stale, updates = -1.0, b"", 0, 0
        for epoch in range(self.MOST_EPOCHS):
            random.Random(epoch).shuffle(examples)
            for batch in spacy.util.minibatch(examples, self.BATCH):
                self.nlp.update(batch, drop=0.1, sgd=optimiser)
                updates += 1
            if len(examples) < 500 and epoch % 5 != 4:
                continue  # Scoring would take far longer than so short an epoch.
            stale += 1
            if (f1 := identifinder.evaluate(dev, self.tag_many(dev)).f1) > best:
                best, weights, stale = f1, recogniser.to_bytes(exclude=["vocab"]), 0
            if stale >= self.PATIENCE and updates >= self.FEWEST_UPDATES:
                break
        recogniser.from_bytes(weights, exclude=["vocab"])

    def tag_many(self, items: Iterable[Document | str]) -> list[Document]:
        from spacy.tokens import Doc

        documents = [_without_gold(item) for item in items]
        sentences = [(document, *both) for document in documents for both in sentences_of(document)]
        docs = (Doc(self.nlp.vocab, words) for _, _, words in sentences)
        parsed = self.nlp.pipe(docs, batch_size=256)
        for (document, spans, _), doc in zip(sentences, parsed, strict=True):
            tags = [
                f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type else "O" for token in doc
            ]
            document.entities += _entities(document.text, spans, tags)
        return documents


def main() -> None:
    parser = argparse.ArgumentParser(description="Train CRFsuite on labelled files.")
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    arguments = parser.parse_args()
    train_crfsuite(identifinder.read(arguments.files), arguments.output)


if __name__ == "__main__":
    main()
