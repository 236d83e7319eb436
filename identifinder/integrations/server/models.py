"""The model that the server started with, and the one that it has learnt since."""

import pickle
from hashlib import sha256
from typing import NamedTuple

from identifinder.support.files import StrPath
from identifinder.tagger.tagger import SHIPPED, Tagger, load

SAMPLE = "Ada Lovelace left London on 5 June 1833."


class Served(NamedTuple):
    tagger: Tagger
    version: str


def ready(tagger: Tagger) -> Served:
    """Compile what requests will run, and name the model by its content."""
    tagger.tag(SAMPLE)
    tagger.spans([SAMPLE], confidence=True)
    return Served(tagger, f"identifinder-{sha256(pickle.dumps(tagger)).hexdigest()[:12]}")


class Models:
    """A request reads ``current`` once, so that a swap never touches one in progress."""

    def __init__(self, model: Tagger | StrPath) -> None:
        self.is_shipped = model in SHIPPED
        self.first = self.current = ready(model if isinstance(model, Tagger) else load(model))
