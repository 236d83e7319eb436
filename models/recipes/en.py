"""Step 5 of the English recipe: train the model on the annotated and the model-labelled text."""

import argparse
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

from msgspec.structs import replace

import identifinder
from benchmarks import corpora
from identifinder import Document, Entity
from models.recipes import labels, records
from models.recipes.documents import NamePools, document_of, name_pools, swapped, with_other_names
from models.recipes.names import NAME_CLASSES
from models.recipes.sources import ANNOTATED, VOTED

LICENCE = """\
CC BY-SA 4.0. Trained on Universal NER English EWT (Mayhew et al.; Silveira et al.; CC BY-SA 4.0), \
WNUT 2017 and the Broad Twitter Corpus (Derczynski et al., CC BY 4.0), CrossNER (Liu et al.) and \
Re-DocRED (Yao et al.; Tan et al.) (MIT, text CC BY-SA); and on model-labelled text from Wikinews \
(its contributors, CC BY 2.5), Wikipedia (its contributors, CC BY-SA 3.0), US Senate press \
releases (public domain, collected by J. Grimmer), GUM (Zeldes et al., CC BY and CC BY-SA), \
LitBank (Bamman et al., CC BY 4.0), \
Stack Overflow (its contributors, CC BY-SA, collected by Tabassum et al.) and Schema-Guided \
Dialogue (Rastogi et al., CC BY-SA 4.0). Model labels by en_core_web_lg (Explosion, MIT) and \
dslim/bert-base-NER (MIT). Its lexicon has its own credits."""

NAME_LISTS = 1000
LOWERED = 0.3
_PLAIN_NAME = re.compile(r"[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z][a-z]+")


def training_documents(work: Path, chance: Random) -> list[Document]:
    web = labels.annotated(work, "ewt")
    others = [d for source in ANNOTATED if source != "ewt" for d in labels.annotated(work, source)]
    for source, count in VOTED.items():
        others += map(labels.voted, records.labelled(work, source, labels.VOTERS, count))
    pools = name_pools(web + others)
    # Copies stay side by side, or the jackknifed HMM would meet text that it had counted.
    groups = [[document] for document in others] + [_copies(d, pools, chance) for d in web]
    people = [name for name in pools["PERSON", True] if _PLAIN_NAME.fullmatch(name)]
    groups += [[_name_list(people, chance)] for _ in range(NAME_LISTS)]
    chance.shuffle(groups)
    return [document for group in groups for document in group]


def _copies(document: Document, pools: NamePools, chance: Random) -> list[Document]:
    """Web text would be drowned by the news, so it comes twice more, typed with less care."""

    def in_small_letters_at_times(entity: Entity) -> str:
        return entity.text.lower() if chance.random() < LOWERED else entity.text

    hasty = _run_together(document)
    renamed = with_other_names(hasty, pools, chance)
    return [document, hasty, swapped(renamed, in_small_letters_at_times)]


def _run_together(document: Document) -> Document:
    """Without line breaks, or the comma in "Miami, Florida"."""
    letters = list(document.text.replace("\n", " "))
    for first, second in pairwise(document.entities):
        between = document.text[first.end : second.start]
        if first.label == second.label == "LOCATION" and between == ", ":
            letters[first.end] = " "
    return replace(document, text="".join(letters))


def _name_list(people: Sequence[str], chance: Random) -> Document:
    """Names with nothing between them, as in a roster or under a signature. News has none."""
    listed = chance.choices(people, k=chance.randint(1, 4))
    if len(listed) == 1:
        listed.insert(0, listed[0].split()[0])
    ends = accumulate(len(name) + 1 for name in listed)
    mentions = [(end - len(n) - 1, end - 1, "PERSON") for n, end in zip(listed, ends, strict=True)]
    return document_of(" ".join(listed), mentions)


def dev_documents(root: Path) -> list[Document]:
    """What the recall bias and the confidences are chosen on."""
    documents = corpora.load("uner-en-ewt-raw", "dev", root)
    return [replace(document, classes=frozenset(NAME_CLASSES)) for document in documents]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--lexicon", default="en")
    parser.add_argument("-o", "--output", type=Path, default=Path("models/en.idf"))
    arguments = parser.parse_args()
    documents = training_documents(arguments.work, Random(0))
    dev = dev_documents(arguments.corpora)
    tagger = identifinder.train(documents, lexicon=arguments.lexicon, dev=dev, licence=LICENCE)
    tagger.save(arguments.output)


if __name__ == "__main__":
    main()
