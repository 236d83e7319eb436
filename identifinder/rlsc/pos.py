"""Parts of speech for the baseline's features."""

import time
from typing import NamedTuple

from identifinder.errors import InputError, warn
from identifinder.rlsc.corpus import Corpus
from identifinder.support.progress import track

DEFAULT_TAGGER = "en_core_web_sm"


class PartsOfSpeech(NamedTuple):
    tags: list[str] | None  # [token]
    source: str
    seconds: float = 0.0


def parts_of_speech(corpus: Corpus, choice: str = "auto") -> PartsOfSpeech:
    """``choice`` is a spaCy pipeline, "none", or "auto": the corpus's own, else spaCy's English."""
    if choice == "none":
        return PartsOfSpeech(None, "none")
    if choice == "auto" and all(document.pos for document in corpus.documents):
        tags = [tag for document in corpus.documents for tag in document.pos or ()]
        return PartsOfSpeech(tags, "the corpus's own column")
    if choice != "auto":
        return _tagged(corpus, choice)
    try:
        return _tagged(corpus, DEFAULT_TAGGER)
    except InputError as error:
        warn(f"the baseline goes without parts of speech, which weakens it: {error}")
        return PartsOfSpeech(None, f"none (no column in the corpus, and no {DEFAULT_TAGGER})")


def _tagged(corpus: Corpus, pipeline: str) -> PartsOfSpeech:
    try:
        import spacy
        from spacy.tokens import Doc

        nlp = spacy.load(pipeline, exclude=["parser", "ner", "lemmatizer"])
    except (ImportError, OSError):
        raise InputError(
            f"cannot load the tagger {pipeline}; install it with "
            f"`pip install spacy && python -m spacy download {pipeline}`"
        ) from None
    started = time.process_time()
    # spaCy refuses an empty token.
    sentences = (Doc(nlp.vocab, [word or " " for word in words]) for words in corpus.sentences())
    count = int(corpus.opens_sentence.sum())
    tagged = track(nlp.pipe(sentences, batch_size=64), "Parts of speech", "sentences", count)
    tags = [token.tag_ or token.pos_ for sentence in tagged for token in sentence]
    if not any(tags):
        raise InputError(f"the spaCy pipeline {pipeline} does not tag parts of speech")
    source = f"spaCy's {nlp.meta['lang']}_{nlp.meta['name']} {nlp.meta['version']}"
    return PartsOfSpeech(tags, source, time.process_time() - started)
