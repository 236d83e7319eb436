"""The benchmark corpora: their files, splits and label maps.

``load(name, split)`` gives labelled documents, ``raw_texts(name)`` unlabelled text that models may
learn from, and ``speed_texts()`` the text that is kept out of every model for timing.
"""

import html
import json
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from msgspec.structs import replace

import identifinder
from benchmarks.archives import members
from benchmarks.convention.mentions import mentions_of
from identifinder import Document, Entity, IdentifinderWarning, InputError

ROOT = Path(
    os.environ.get("IDENTIFINDER_CORPORA")
    or Path(__file__).resolve().parents[2] / "shared" / "corpora"
)
SPLITS = ("train", "dev", "test")

# The six corpora of the accuracy table.
TABLE = (
    "conll2002-es",
    "uner-en-ewt",
    "wnut17",
    "ncbi-disease",
    "mit-restaurant",
    "stackoverflow-ner",
)
RAW = ("raw-wikinews", "raw-senate-press", "raw-wikipedia")

MUC_CLASSES = ("PERSON", "ORGANIZATION", "LOCATION", "DATE", "TIME", "MONEY", "PERCENT")
_EWT_LABELS = {"PER": "PERSON", "ORG": "ORGANIZATION", "LOC": "LOCATION"}
_DISEASES = ("SpecificDisease", "DiseaseClass", "Modifier", "CompositeMention")
_SOFTWARE_NAMES = (
    "Application",
    "Library",
    "Language",
    "Website",
    "Operating_System",
    "Device",
    "Organization",
    "Licence",
)
_MASC_LABELS = {
    "person": "PERSON",
    "org": "ORGANIZATION",
    "organization": "ORGANIZATION",
    "location": "LOCATION",
    "date": "DATE",
}
_IEER_FILES = {
    "dev": ("APW_19980314", "APW_19980429", "NYT_19980315"),
    "test": ("APW_19980424", "NYT_19980403", "NYT_19980407"),
}
FIRST_SPEED_FILE = "wiki_29"
_GERMEVAL_TRAINING_SENTENCES = 1700


def load(name: str, split: str, root: Path = ROOT) -> list[Document]:
    """One split of a corpus in ``NAMES``: train, dev, test, or all of those that it has."""
    if name not in _CORPORA:
        raise InputError(f"no corpus is called {name!r}; choose from {', '.join(_CORPORA)}")
    folder, splits, reader = _CORPORA[name]
    if split != "all" and split not in splits:
        raise InputError(f"{name} has no {split!r} split, only {', '.join(splits)} and all")
    path = _folder(root, folder)
    parts = splits if split == "all" else [split]
    # The readers' few repairs to these files are known, and would only clutter every benchmark.
    with warnings.catch_warnings(action="ignore", category=IdentifinderWarning):
        return [document for part in parts for document in reader(path, part)]


def relabel(documents: Iterable[Document], labels: Mapping[str, str]) -> list[Document]:
    """Rename the labels in the map, and drop the entities whose label is not in it."""
    return [
        replace(
            document,
            entities=[
                replace(entity, label=labels[entity.label])
                for entity in document.entities
                if entity.label in labels
            ],
        )
        for document in documents
    ]


def recased(document: Document, change: Callable[[str], str]) -> Document:
    """Change the case of every letter that keeps its length, so that the offsets hold."""
    text = "".join(new if len(new := change(old)) == 1 else old for old in document.text)
    entities = [
        replace(entity, text=text[entity.start : entity.end]) for entity in document.entities
    ]
    return replace(document, text=text, entities=entities)


def excerpt(document: Document, start: int, end: int) -> Document:
    """A stretch of a tokenised document, with all that lies wholly inside it."""

    def inside(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        return [(a - start, b - start) for a, b in spans if start <= a and b <= end]

    entities = [
        replace(entity, start=entity.start - start, end=entity.end - start)
        for entity in document.entities
        if start <= entity.start and entity.end <= end
    ]
    tokens, sentences = inside(document.tokens), inside(document.sentences)
    return Document(document.text[start:end], entities, tokens=tokens, sentences=sentences)


def raw_texts(name: str, root: Path = ROOT) -> Iterator[str]:
    """The documents of a collection in ``RAW``. None of them is part of the speed text."""
    if name not in RAW:
        raise InputError(f"{name!r} is not text to learn from; choose from {', '.join(RAW)}")
    for path, content in archived(_folder(root, name)):
        if name == "raw-senate-press":
            yield content
        elif name == "raw-wikipedia":
            pages = re.findall(r"^<doc .*\n.*\n((?s:.*?))^</doc>", content, re.MULTILINE)
            yield from (html.unescape(page.strip()) for page in pages if page.strip())
        elif path.name < FIRST_SPEED_FILE:
            yield from _wikinews_articles(content)


def speed_texts(root: Path = ROOT) -> Iterator[str]:
    """About five million tokens that no shipped model or lexicon may see."""
    for _, content in archived(_folder(root, "raw-oanc")):
        yield content
    for path, content in archived(_folder(root, "raw-wikinews")):
        if path.name >= FIRST_SPEED_FILE:
            yield from _wikinews_articles(content)


def archived(folder: Path) -> Iterator[tuple[PurePosixPath, str]]:
    """The path and text of each file in a folder's archives, with line endings as stored."""
    for archive in sorted(folder.glob("*.tar.xz")):
        yield from ((PurePosixPath(name), text) for name, text in members(archive))


def _folder(root: Path, name: str) -> Path:
    folder = Path(root) / name
    if not folder.is_dir():
        cause = "no such corpus; set IDENTIFINDER_CORPORA to the folder that holds the corpora"
        raise InputError(cause, str(folder))
    return folder


def _wikinews_articles(content: str) -> Iterator[str]:
    texts = (json.loads(line)["text"] for line in content.split("\n") if line)
    return (html.unescape(text) for text in texts if text.strip())


def _conll2002(folder: Path, split: str) -> list[Document]:
    suffix = {"train": "train", "dev": "testa", "test": "testb"}[split]
    return identifinder.read(folder / f"esp.{suffix}")


def _ewt(folder: Path, split: str) -> list[Document]:
    return relabel(identifinder.read(folder / f"en_ewt-ud-{split}.iob2"), _EWT_LABELS)


def _ewt_raw(folder: Path, split: str) -> list[Document]:
    """The ``# text`` lines of each document joined by a space, with no tokens or sentences."""
    return [replace(document, tokens=None, sentences=None) for document in _ewt(folder, split)]


def _ewt_lines(folder: Path, split: str) -> list[Document]:
    """Each ``# text`` line as a document, with no tokens."""
    return [
        replace(excerpt(document, *sentence), tokens=None, sentences=None)
        for document in _ewt(folder, split)
        for sentence in document.sentences
    ]


def _wnut17(folder: Path, split: str) -> list[Document]:
    files = {
        "train": "wnut17train.conll",
        "dev": "emerging.dev.conll",
        "test": "emerging.test.annotated",
    }
    return identifinder.read(folder / files[split])


def _ncbi_disease(folder: Path, split: str) -> list[Document]:
    path = folder / f"NCBI{'develop' if split == 'dev' else split}set_corpus.txt"
    return relabel(identifinder.read(path), dict.fromkeys(_DISEASES, "Disease"))


def _mit_restaurant(folder: Path, split: str) -> list[Document]:
    if split == "test":
        return identifinder.read(folder / "restauranttest.bio")
    queries = identifinder.read(folder / "restauranttrain.bio")
    cut = len(queries) * 9 // 10
    return queries[:cut] if split == "train" else queries[cut:]


def _stackoverflow(folder: Path, split: str, labels: Mapping[str, str] | None) -> list[Document]:
    """A thread is a document. The lines that give each post's id and address are dropped."""
    posts: list[tuple[str, list[Document]]] = []
    for sentence in identifinder.read(folder / f"{split}.txt"):
        field, _, value = sentence.text.partition(" : ")
        if field == "Question_ID":
            posts.append((value, []))
        elif field not in ("Question_URL", "Answer_to_Question_ID"):
            posts[-1][1].append(sentence)
    threads = [_joined(sentences, id) for id, sentences in posts]
    return threads if labels is None else relabel(threads, labels)


def _joined(sentences: Iterable[Document], id: str) -> Document:
    words, entities, offset = [], [], 0
    for sentence in sentences:
        words.append([sentence.text[start:end] for start, end in sentence.tokens])
        entities += [
            replace(entity, start=entity.start + offset, end=entity.end + offset)
            for entity in sentence.entities
        ]
        offset += len(sentence.text) + 1
    return replace(Document.from_tokens(words, id=id), entities=entities)


def _sgd_restaurants(folder: Path, split: str) -> list[Document]:
    """A dialogue is a document with a turn on each line. Only restaurant names are kept."""
    return [
        _dialogue(dialogue, split)
        for path, content in archived(folder)
        if path.parts[0] == split
        for dialogue in json.loads(content)
        if any(service.startswith("Restaurants_") for service in dialogue["services"])
    ]


def _dialogue(dialogue: dict, split: str) -> Document:
    lines, spans, offset = [], [], 0
    for turn in dialogue["turns"]:
        spans += [
            (offset + slot["start"], offset + slot["exclusive_end"], "RESTAURANT")
            for frame in turn["frames"]
            for slot in frame["slots"]
            if slot["slot"] == "restaurant_name"
        ]
        lines.append(turn["utterance"])
        offset += len(turn["utterance"]) + 2
    return _with_outermost("\n\n".join(lines), spans, f"{split}-{dialogue['dialogue_id']}")


def _ieer(folder: Path, split: str) -> list[Document]:
    documents = identifinder.read([folder / name for name in _IEER_FILES[split]])
    return relabel(documents, {label: label for label in MUC_CLASSES})


def _masc(folder: Path, split: str) -> list[Document]:
    """Its DATE includes times, and it has no other classes than the four in ``classes``."""
    files = {path.name: content for path, content in archived(folder)}
    documents = []
    for name in sorted(name.removesuffix("-NE.xml") for name in files if name.endswith("-NE.xml")):
        spans = [
            (int(span.attrib["from"]), int(span.attrib["to"]), _MASC_LABELS[kind.lower()])
            for span in ElementTree.fromstring(files[f"{name}-NE.xml"])
            if (kind := span.get("type"))
        ]
        document = _with_outermost(files[f"{name}.txt"], spans, name)
        documents.append(replace(document, classes=frozenset(_MASC_LABELS.values())))
    return documents


def _tweebank(folder: Path, split: str) -> list[Document]:
    """A tweet is a document, in spite of the file's one ``-DOCSTART-``."""
    return _tagged_sentences((folder / f"{split}.bio").read_text("utf-8"), 0, -1)


def _germeval(folder: Path, split: str) -> list[Document]:
    """The official dev file is cut into train and dev. Only outermost, plain names are kept."""
    wanted = "test" if split == "test" else "dev"
    (content,) = (text for path, text in archived(folder) if path.stem == f"NER-de-{wanted}")
    sentences = _tagged_sentences(re.sub(r"(?m)^#.*\n", "", content), 1, 2)
    if split != "test":
        cut = _GERMEVAL_TRAINING_SENTENCES
        sentences = sentences[:cut] if split == "train" else sentences[cut:]
    return relabel(sentences, {label: label for label in ("PER", "ORG", "LOC", "OTH")})


def _winer(folder: Path, split: str) -> list[Document]:
    """Of every ten articles in file order, one is for dev and one for test."""
    files = dict(archived(folder))
    documents = []
    for number, path in enumerate(sorted(path for path in files if path.suffix == ".ann")):
        if split == {8: "dev", 9: "test"}.get(number % 10, "train"):
            marks = re.findall(r"(?m)^T\d+\t(\w+) (\d+) (\d+)\t", files[path])
            spans = [(int(start), int(end), label) for label, start, end in marks]
            documents.append(_with_outermost(files[path.with_suffix(".txt")], spans, path.stem))
    return documents


def _europeana(folder: Path, split: str) -> list[Document]:
    """The stream has no breaks of any kind, so it is cut after every fortieth full stop."""
    (content,) = (text for path, text in archived(folder) if path.suffix == ".bio")
    parts = re.findall(r"(?s)(?:.*?\n\. O\r?\n){1,40}", content)
    return _tagged_sentences("\n".join(parts), 0, 1)


def _bosque(folder: Path, split: str) -> list[Document]:
    """A sentence is a document. Contractions are split, as the corpus has them."""
    (content,) = (text for path, text in archived(folder) if path.name.endswith(f"-{split}.iob2"))
    return relabel(_tagged_sentences(re.sub(r"(?m)^#.*\n", "", content), 1, 2), _EWT_LABELS)


def _lener(folder: Path, split: str) -> list[Document]:
    return [
        _joined(_tagged_sentences(content, 0, -1), path.stem)
        for path, content in sorted(archived(folder))
        if path.parent.name == split
    ]


def _bc5cdr(folder: Path, split: str) -> list[Document]:
    part = {"train": "Training", "dev": "Development", "test": "Test"}[split]
    return identifinder.read(folder / f"CDR_{part}Set.PubTator.txt.gz")


def _tagged_sentences(content: str, word_column: int, tag_column: int) -> list[Document]:
    """A document for each block of rows with IOB2 tags."""
    sentences = []
    for block in re.split(r"\n\s*\n", content):
        rows = [row for row in map(str.split, block.split("\n")) if row[1:]]
        if rows and rows[0][0] != "-DOCSTART-":
            sentence = Document.from_tokens([[row[word_column] for row in rows]])
            spans = mentions_of([row[tag_column] for row in rows], sentence.tokens)
            entities = [Entity(a, b, label, sentence.text[a:b]) for a, b, label in spans]
            sentences.append(replace(sentence, entities=entities))
    return sentences


def _with_outermost(text: str, spans: Iterable[tuple[int, int, str]], id: str) -> Document:
    """Trim the spans of white space, and where they overlap keep the first and longest."""
    entities: list[Entity] = []
    for start, end, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        name = text[start:end].strip()
        start = text.index(name, start) if name else start
        if name and (not entities or entities[-1].end <= start):
            entities.append(Entity(start, start + len(name), label, name))
    return Document(text, entities, id=id)


_CORPORA: dict[str, tuple[str, tuple[str, ...], Callable[[Path, str], list[Document]]]] = {
    "conll2002-es": ("conll2002-es", SPLITS, _conll2002),
    "uner-en-ewt": ("uner-en-ewt", SPLITS, _ewt),
    "uner-en-ewt-raw": ("uner-en-ewt", SPLITS, _ewt_raw),
    "uner-en-ewt-lines": ("uner-en-ewt", SPLITS, _ewt_lines),
    "wnut17": ("wnut17", SPLITS, _wnut17),
    "ncbi-disease": ("ncbi-disease", SPLITS, _ncbi_disease),
    "mit-restaurant": ("mit-restaurant", SPLITS, _mit_restaurant),
    "stackoverflow-ner": (
        "stackoverflow-ner",
        SPLITS,
        partial(_stackoverflow, labels=dict.fromkeys(_SOFTWARE_NAMES, "NAME")),
    ),
    "stackoverflow-ner-all": ("stackoverflow-ner", SPLITS, partial(_stackoverflow, labels=None)),
    "sgd-restaurants": ("sgd-restaurants", SPLITS, _sgd_restaurants),
    "tweebank-ner": ("tweebank-ner", SPLITS, _tweebank),
    "germeval2014": ("germeval2014", SPLITS, _germeval),
    "winer-fr": ("winer-fr", SPLITS, _winer),
    "europeana-fr": ("europeana-fr", ("test",), _europeana),
    "uner-pt-bosque": ("uner-pt-bosque", SPLITS, _bosque),
    "lener-br": ("lener-br", SPLITS, _lener),
    "bc5cdr": ("bc5cdr", SPLITS, _bc5cdr),
    "ieer": ("ieer", ("dev", "test"), _ieer),
    "masc-ne": ("masc-ne", ("test",), _masc),
}
NAMES = tuple(_CORPORA)
