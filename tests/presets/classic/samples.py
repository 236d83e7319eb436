"""Small corpora, written as sentences of ``word`` or ``word/B-LABEL``."""

import random

from msgspec.structs import replace

from identifinder import Document, Entity
from identifinder.labelled.corpus import build_corpus

COMMON = ["the", "of", "saw", "in", ",", "Mr", "IBM", "90", "1990", "a1", "May", "may"]


def split(sentence):
    return [(*item.split("/"), "O")[:2] for item in sentence.split()]


def document(sentences, **fields):
    tagged = [split(sentence) for sentence in sentences]
    plain = Document.from_tokens([[word for word, _ in sentence] for sentence in tagged])
    spans = []
    tags = [tag for sentence in tagged for _, tag in sentence]
    for (start, end), tag in zip(plain.tokens, tags, strict=True):
        if tag.startswith("B-"):
            spans.append([start, end, tag[2:]])
        elif tag.startswith("I-"):
            spans[-1][1] = end
    entities = [Entity(start, end, label, plain.text[start:end]) for start, end, label in spans]
    return replace(plain, entities=entities, **fields)


def corpus_of(sentences, labels):
    return build_corpus([document(sentences)], labels)


def invented(generator, length):
    return "".join(generator.choices("bdklmnoaeiu", k=length))


def random_sentences(seed, count, labels):
    generator = random.Random(seed)

    def word():
        rare = invented(generator, 2)
        return generator.choice([*generator.choices(COMMON, k=3), rare, rare.title(), rare.upper()])

    def region():
        if generator.random() < 0.6:
            return word()
        label, length = generator.choice(labels), generator.randint(1, 3)
        return " ".join(f"{word()}/{'I' if place else 'B'}-{label}" for place in range(length))

    return [" ".join(region() for _ in range(generator.randint(1, 5))) for _ in range(count)]


def threads(seed, count):
    """Documents in which only repetition tells a new name from another new word."""
    generator = random.Random(seed)
    documents = []
    for _ in range(count):
        words = [f"{invented(generator, 8)}/B-NAME"] * 5
        words += [invented(generator, 8) for _ in range(7)]
        generator.shuffle(words)
        documents.append(document([f"we saw {word} there ." for word in words]))
    return documents
