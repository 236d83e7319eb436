"""The English corpora as running text, with their annotators' labels as they spell them."""

import csv
import html
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.archives import members
from benchmarks.convention.mentions import Piece, mentions_of
from benchmarks.convention.spacing import detokenised
from benchmarks.corpora import FIRST_SPEED_FILE

Documents = Iterator[list[Piece]]

_LOOSE_CLITIC = re.compile(r"(?<=\w) (?=(?:n't|'(?:s|m|d|re|ve|ll))\b)")
# Where the extraction of a wiki page lost a link or a template.
_HOLE = re.compile(
    r" [,.;)](?: |$)| 's |\( |\([,;)]|\w  +\w|\b[Tt]he (?:of|in|and|on|at|to) |^[,a-z]"
)
_SOURCES_CITED = re.compile(r"(?: ?\((?:[^()]|\([^()]*\))*\))+$")
_CASUALTIES = re.compile(r"\b(?:killed|kills?|killing|injured|COVID-19)\b")


def _blocks(text: str) -> Iterator[list[list[str]]]:
    for filled, lines in groupby(text.split("\n"), lambda line: bool(line.strip())):
        if filled:
            yield [line.split("\t") for line in lines]


def _tagged(path: Path) -> Iterator[Piece]:
    for rows in _blocks(path.read_text("utf-8")):
        rows = [row for row in rows if row[0].strip()]
        text, spans = detokenised([html.unescape(row[0]) for row in rows])
        yield Piece(text, mentions_of([row[-1] for row in rows], spans))


def _paragraphs(text: str) -> list[Piece]:
    return [Piece(" ".join(line.split())) for line in text.splitlines() if line.strip()]


def _whole_paragraphs(text: str) -> list[Piece]:
    lines = html.unescape(text).splitlines()
    return _paragraphs("\n".join(line for line in lines if not _HOLE.search(line)))


def wikinews(corpora: Path) -> Documents:
    for name, lines in members(corpora / "raw-wikinews/enwikinews-2022.tar.xz"):
        if Path(name).name < FIRST_SPEED_FILE:
            for page in map(json.loads, lines.splitlines()):
                if page["text"]:
                    yield _whole_paragraphs(f"{page['title']}\n{page['text']}")


def wikipedia(corpora: Path) -> Documents:
    for _, pages in members(corpora / "raw-wikipedia/enwiki-sample.tar.xz"):
        for page in re.findall(r"<doc [^\n]*\n[^\n]*\n(.*?)</doc>", pages, re.DOTALL):
            yield _whole_paragraphs(page)


def senate(corpora: Path) -> Documents:
    for _, release in members(corpora / "raw-senate-press/senate-press-sample.tar.xz"):
        unwrapped = re.sub(r"(?<=[\w,])[ \r]*\n *(?=[a-z])", " ", release)
        yield _paragraphs(re.sub(r"[ \t]{4,}", "\n", unwrapped))


def ewt_documents(path: Path) -> Documents:
    for document in path.read_text("utf-8").split("# newdoc")[1:]:
        pieces = []
        for rows in _blocks(document.partition("\n")[2]):
            text = next(row[0][9:] for row in rows if row[0].startswith("# text = "))
            text = _LOOSE_CLITIC.sub("", text)
            rows = [row for row in rows if not row[0].startswith("# ")]
            spans: list[tuple[int, int]] = []
            end = 0
            for row in rows:
                start = text.find(row[1], end)
                if start < 0:
                    text, spans = detokenised([row[1] for row in rows])
                    break
                end = start + len(row[1])
                spans.append((start, end))
            tags = ["O" if row[2] == "B-O" else row[2] for row in rows]
            pieces.append(Piece(text, mentions_of(tags, spans)))
        yield pieces


def ewt(corpora: Path) -> Documents:
    return ewt_documents(corpora / "uner-en-ewt/en_ewt-ud-train.iob2")


def wnut(corpora: Path) -> Documents:
    return ([tweet] for tweet in _tagged(corpora / "wnut17/wnut17train.conll"))


def btc(corpora: Path) -> Documents:
    return ([tweet] for part in "abegh" for tweet in _tagged(corpora / f"btc/{part}.conll"))


def crossner(corpora: Path) -> Documents:
    for path in sorted(corpora.glob("crossner/*/*.txt")):
        yield from ([sentence] for sentence in _tagged(path))


def redocred(corpora: Path) -> Documents:
    for split in ("dev", "test"):
        for page in json.loads((corpora / f"redocred/{split}_revised.json").read_bytes()):
            pieces = []
            for number, words in enumerate(page["sents"]):
                text, spans = detokenised([word.strip() for word in words])
                mentions = {
                    (spans[mention["pos"][0]][0], spans[mention["pos"][1] - 1][1], mention["type"])
                    for entity in page["vertexSet"]
                    for mention in entity
                    if mention["sent_id"] == number
                }
                pieces.append(Piece(text, sorted(mentions)))
            yield pieces


def gum(corpora: Path) -> Documents:
    for _, text in members(corpora / "gum-open/gum-open-conllu.tar.xz", ".conllu"):
        yield [Piece(line) for line in re.findall(r"^# text = (.*)", text, re.MULTILINE)]


def litbank(corpora: Path) -> Documents:
    for name, text in members(corpora / "litbank/litbank-brat.tar.xz", ".txt"):
        if name.startswith("entities/"):
            yield [Piece(detokenised(line.split())[0]) for line in text.splitlines()]


def stackoverflow(corpora: Path) -> Documents:
    post: list[Piece] = []
    for rows in _blocks((corpora / "stackoverflow-ner/train.txt").read_text("utf-8")):
        if rows[0][0].endswith("Question_ID"):
            yield post
            post = []
        elif not any(row[0] == "Question_URL" or row[0].endswith("_BLOCK") for row in rows):
            post.append(Piece(detokenised([row[0] for row in rows])[0]))
    yield post


def dialogues(corpora: Path) -> Documents:
    for name, text in members(corpora / "sgd-restaurants/sgd-restaurants.tar.xz", ".json"):
        if "dialogues_" in name:
            for dialogue in json.loads(text):
                yield [Piece(turn["utterance"]) for turn in dialogue["turns"]]


def _news_items(lines: Iterable[str]) -> list[Piece]:
    """Whole sentences without their sources. Most reports of casualties go: they are all alike."""
    items = (_SOURCES_CITED.sub("", " ".join(line.split())) for line in lines)
    return [
        Piece(item)
        for item in items
        if item.endswith((".", '."'))
        and not _HOLE.search(item)
        and not (_CASUALTIES.search(item) and zlib.crc32(item.encode()) % 4)
    ]


def events(corpora: Path) -> Documents:
    import yaml

    folder = corpora / "raw-current-events"
    for _, feed in members(folder / "current-events-rss.tar.xz"):
        for day in ElementTree.fromstring(feed).iterfind(".//item/description"):
            items = re.findall(r"<li>((?:(?!<[lu]).)*)</li>", day.text or "")
            yield _news_items(html.unescape(re.sub(r"<[^>]*>", "", item)) for item in items)
    for _, day in members(folder / "current-events-2022-2025.tar.xz", ".yaml"):
        sections = yaml.load(day, yaml.CSafeLoader)["Intelligence_Payload"] or {}
        yield _news_items(str(item) for items in sections.values() for item in items)


def congress(corpora: Path) -> Documents:
    """The openings, where the names are."""
    for _, lines in members(corpora / "raw-congress-press/congress-press-2021-2026.tar.xz"):
        for release in map(json.loads, filter(None, lines.split("\n"))):
            yield _paragraphs(f"{release['title']}\n{release['text'] or ''}")[:5]


def ntrex(corpora: Path, file: str = "src.eng") -> Documents:
    files = dict(members(corpora / "raw-ntrex/ntrex-128.tar.xz"))
    lines = files[f"NTREX-128/newstest2019-{file}.txt"].split("\n")
    rows = zip(files["DOCUMENT_IDS.tsv"].splitlines(), lines, strict=False)
    for _, article in groupby(rows, lambda row: row[0]):
        yield [Piece(line.strip()) for _, line in article]


def clinic(corpora: Path) -> Documents:
    for _, table in members(corpora / "raw-mts-dialog/mts-dialog.tar.xz", ".csv"):
        for row in csv.DictReader(io.StringIO(table)):
            yield _paragraphs(row["section_text"])
            yield _paragraphs(row["dialogue"])


def health(corpora: Path) -> Documents:
    """Sentences with a capital inside them: most are about a disease named after someone."""
    for _, page in members(corpora / "raw-medquad/medquad.tar.xz", ".xml"):
        answers = " ".join(re.findall(r"(?s)<[Aa]nswer>(.*?)</", page))
        sentences = re.split(r"(?<=[a-z]\.)\s+(?=[A-Z])|\s{2,}(?:- )?", html.unescape(answers))
        yield [Piece(s) for s in sentences if re.search(r"[a-z] [A-Z][a-z].*\.$", s)][:4]


SOURCES: dict[str, Callable[[Path], Documents]] = {
    source.__name__: source
    for source in (
        *(ewt, wnut, btc, crossner, redocred),
        *(gum, litbank, stackoverflow, dialogues, wikinews, wikipedia, senate),
        *(events, congress, ntrex, clinic, health),
    )
}
ANNOTATED = ("ewt", "wnut", "btc", "crossner", "redocred")
# The sources that accuracy is also measured on, after training on them.
BENCHMARKS = ("ewt", "wnut", "stackoverflow", "dialogues")
# Each source's share of the teacher's time.
TAUGHT = {
    "wikinews": 30,
    "events": 24,
    "congress": 10,
    "wikipedia": 10,
    "ntrex": 5,
    "senate": 3,
    "gum": 4,
    "litbank": 3,
    "clinic": 3,
    "health": 3,
    "stackoverflow": 2,
    "dialogues": 1,
}
