"""``suggest``: from a collection, and a model or terms or neither, to the sentences to label."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain, islice

import numpy as np
from msgspec.structs import replace

from identifinder.document import Document, several
from identifinder.errors import InputError, warn
from identifinder.informativeness import score
from identifinder.informativeness.statistics import text_of
from identifinder.lexicon.languages import language_of
from identifinder.suggestion import finders
from identifinder.suggestion.batch import NO_NAMES, Batch, Names, batches
from identifinder.suggestion.first_model import first_model
from identifinder.suggestion.labelled_text import LabelledText
from identifinder.suggestion.shortlist import Shortlist
from identifinder.support.files import StrPath
from identifinder.support.progress import announce
from identifinder.tagger.always_tag import NameLists, checked_lists
from identifinder.tagger.tagger import Tagger, load

# What is known before any labels comes from the start of the collection: 4 million characters.
_SAMPLE_BATCHES = 10
# In words a sentence. The first labels must also show what is no name, so they favour long ones.
_FIXED_COST, _FIRST_COST = 20, 300


def suggest(
    texts: Iterable[str | Document],
    model: Tagger | StrPath | None = "auto",
    *,
    n: int = 100,
    terms: NameLists | None = None,
    skip: Iterable[str | Document] = (),
    whole: bool = False,
) -> list[Document]:
    """The ``n`` sentences that are most worth labelling, best first and pre-annotated.

    Each has its source's id, or else its source's number from 1, and the field ``offset``.

    Args:
        texts: The collection, which is read once. Any entities in it are ignored.
        model: The model to improve, or ``None`` or "none". "auto" is none if there are ``terms``,
            and else the shipped model of the texts' language.
        terms: Examples of names, by label. They start any class that the model lacks.
        skip: Text that is labelled already.
        whole: Choose whole documents.
    """
    if n < 1:
        raise InputError(f"the number to suggest must be at least 1, not {n}")
    lists = checked_lists(terms or {})
    labelled = list(map(text_of, several(skip)))
    stream = batches(several(texts), whole=whole)
    head = list(islice(stream, _SAMPLE_BATCHES))
    sample = [passage for passages in head for passage in passages]
    tagger = _tagger(model, bool(lists), (text_of(passage.content) for passage in sample))
    listed = finders.by_list(lists) if lists else lambda _: NO_NAMES
    seers = [finders.by_model(tagger)] if tagger else []
    new = {
        label: names for label, names in lists.items() if not tagger or label not in tagger.labels
    }
    if sample and (new or not tagger):
        seers.append(_without_labels(Batch(sample), new))

    def found(batch: Batch) -> tuple[Names, Names]:
        """Where a list and a model both see a name, the model's doubt counts and the list shows."""
        seen = reduce(Names.filled_from, (see(batch) for see in seers), NO_NAMES)
        matches = listed(batch)
        return seen.filled_from(matches), matches.filled_from(seen)

    shortlist = Shortlist(n, LabelledText(labelled), _FIXED_COST if tagger else _FIRST_COST, whole)
    # A model has learnt the labelled names, and shows it. Without one, they must be counted.
    for batch in map(Batch, () if tagger else batches(labelled, whole=False)):
        shortlist.discount(batch, found(batch)[0])
    for batch in map(Batch, chain(head, stream)):
        shortlist.add(batch, *found(batch))
    chosen = shortlist.documents()
    if len(chosen) < n:
        unit = "documents" if whole else "sentences"
        warn(f"the text has only {len(chosen):,} different {unit} to label, not {n:,}")
    return [replace(each, labelled=bool(tagger or lists)) for each in chosen]


def _tagger(
    model: Tagger | StrPath | None, has_terms: bool, sample: Iterable[str]
) -> Tagger | None:
    if model == "auto":
        model = None if has_terms else language_of(sample) or "en"
        if model:
            announce(f"Going by the doubts of the model {model}.")
    if model is None or model == "none":
        return None
    return model if isinstance(model, Tagger) else load(model)


def _without_labels(sample: Batch, terms: Mapping[str, Sequence[str]]) -> finders.Finder:
    """A first model of the terms' classes, or failing that the informative words."""
    scores = score(sample.texts, warn=False)
    matches = finders.by_list(terms)(sample) if terms else NO_NAMES
    for label in terms:
        own = matches.where(matches.labels == label)
        if count := len(np.unique(sample.keys(*sample.covered(own)))):
            announce(f"Starting {label} from {count:,} terms that occur {len(own.starts):,} times.")
        else:
            warn(f"no term of {label} occurs in the first {len(sample.word_ids):,} tokens")
    tagger = first_model(sample, matches, scores)
    return finders.by_model(tagger, first=True) if tagger else finders.by_informativeness(scores)
