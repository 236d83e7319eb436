"""German, French and Portuguese Wikipedia, labelled by spaCy's pipelines, which learnt on its like.

Running this module labels the text anew. The labels that it stores are all that a model needs.
"""

import argparse
import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from benchmarks.archives import members
from benchmarks.convention.mentions import Mention, document_of
from benchmarks.convention.names import CLASS_OF
from identifinder import Document, Tagger
from models.recipes import records
from models.recipes.reserved import reserved_text

TEACHERS = {"de": "de_core_news_lg", "fr": "fr_core_news_md", "pt": "pt_core_news_md"}
SENTENCES = 24_000
_WHOLE = re.compile(r"[A-ZÀ-Ý].{40,300}[^\W\d]\w\)?\.")
# Wiki markup, and holes where a template stood.
_BROKEN = re.compile(r"[=*|{}<>]|  | [,.)]|\( |\([,;)]|[a-z]\.[A-Z]")


def sentences(corpora: Path, language: str) -> list[str]:
    """The whole sentences, in a fixed and mixed order."""
    archive = corpora / f"raw-wikipedia-{language}/{language}wiki-sentences.tar.xz"
    ((_, table),) = members(archive, ".csv")
    rows = csv.DictReader(io.StringIO(table))
    lines = {line for row in rows for line in row["SECTION_TEXT"].split("\n")}
    whole = sorted(line for line in lines if _WHOLE.fullmatch(line) and not _BROKEN.search(line))
    return sorted(whole, key=records.checksum)


def documents(corpora: Path, language: str, draft: Tagger | None) -> list[Document]:
    """``draft`` has learnt our convention from annotated text, and has a say."""
    labelled = records.with_labels(f"{language}-wikipedia", sentences(corpora, language))
    drafts = draft.tag_many(labelled) if draft else map(Document, labelled)
    return [reconciled(drafted, labelled[drafted.text]) for drafted in drafts]


def reconciled(drafted: Document, taught: Iterable[Mention]) -> Document:
    """The teacher calls many organisations places or nothing, so there the answer is unknown."""
    organisations = [(e.start, e.end) for e in drafted.entities if e.label == "ORGANIZATION"]
    mentions = [
        (start, end, CLASS_OF[label])
        for start, end, label in taught
        if label in CLASS_OF
        and (label == "ORG" or not any(a < end and start < b for a, b in organisations))
    ]
    doubted = [(a, b) for a, b in organisations if not any(s < b and a < e for s, e, _ in mentions)]
    return document_of(drafted.text, mentions, doubted)


def main() -> None:
    import spacy

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("language", choices=list(TEACHERS))
    arguments = parser.parse_args()
    corpora, language = arguments.corpora, arguments.language
    reserved = reserved_text(corpora, language)
    texts = [text for text in sentences(corpora, language) if not reserved.overlaps(text)]
    parsed = spacy.load(TEACHERS[language], enable=["ner"]).pipe(texts[:SENTENCES], batch_size=64)
    labelled = (
        (sentence.text, [(span.start_char, span.end_char, span.label_) for span in sentence.ents])
        for sentence in parsed
    )
    records.save_labels(f"{language}-wikipedia", labelled)


if __name__ == "__main__":
    main()
