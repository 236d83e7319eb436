"""Retraining in the background as annotations arrive, and swapping the model in."""

import logging
import time
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Event, Thread

import msgspec
from msgspec.structs import replace

from identifinder import formats
from identifinder.document import Document, Entity
from identifinder.errors import InputError, ModelError
from identifinder.formats.io.json_values import dump_json
from identifinder.integrations.server.annotations import Annotations
from identifinder.integrations.server.guard import log_failure
from identifinder.integrations.server.models import SAMPLE, Models, ready
from identifinder.support.files import StrPath
from identifinder.support.progress import showing_progress
from identifinder.tagger.tagger import Tagger, load
from identifinder.training import train

log = logging.getLogger("identifinder")

# Annotations that come in a burst are learnt together.
_SECONDS_TO_SETTLE = 0.2


class Progress(msgspec.Struct):
    """How the learning stands."""

    documents: int = 0  # that the serving model was trained on
    training: bool = False
    error: str | None = None  # why the latest training failed


class Learner:
    def __init__(self, folder: StrPath, models: Models) -> None:
        self._folder, self._models = Path(folder), models
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.annotations = Annotations(self._folder / "annotations.sqlite")
        self._model_path = self._folder / "model.idf"
        self._data_path = self._folder / "annotations.jsonl"
        self._progress = Progress()
        self._due, self._closed = Event(), False
        self._learnt: bytes | None = None  # a digest of the documents last trained on
        for path in (self._model_path, self._data_path):
            if path.exists() and not self.annotations.were_ever_kept():
                self.annotations.close()
                raise InputError("learning would replace this file: use another folder", str(path))
        if self._model_path.exists():
            try:
                models.current = ready(load(self._model_path))
            except ModelError as error:
                log.warning("%s; it is trained again from the annotations", error)
        _compile_training()

    @property
    def progress(self) -> Progress:
        return replace(self._progress, training=self._due.is_set() or self._progress.training)

    def start(self) -> None:
        """Train once in any case: the last server may have stopped with annotations unlearnt."""
        self.retrain()
        Thread(target=self._run, name="learner", daemon=True).start()

    def retrain(self) -> None:
        self._due.set()

    def close(self) -> None:
        self._closed = True
        self._due.set()
        self.annotations.close()

    def _run(self) -> None:
        while self._due.wait():
            time.sleep(_SECONDS_TO_SETTLE)
            if self._closed:
                return
            self._progress = replace(self._progress, training=True)
            self._due.clear()
            try:
                self._progress = Progress(self._learn())
            except Exception as error:
                log_failure("The old model serves on, and /health says why: training", error)
                self._progress = Progress(self._progress.documents, error=str(error) or repr(error))

    def _learn(self) -> int:
        documents = self.annotations.documents()
        digest = sha256(dump_json(documents)).digest()
        if digest != self._learnt:
            if self.annotations.were_ever_kept():
                formats.write(documents, self._data_path)
            if any(document.entities for document in documents):
                served = ready(self._trained(documents))
                served.tagger.save(self._model_path)
                log.info("Trained %s on %d documents.", served.version, len(documents))
            else:
                served = self._models.first
                self._model_path.unlink(missing_ok=True)
            self._models.current, self._learnt = served, digest
        return 0 if self._models.current is self._models.first else len(documents)

    def _trained(self, documents: list[Document]) -> Tagger:
        """A user's own model is improved, since the data that it was trained on is not here."""
        first = self._models.first.tagger
        if self._models.is_shipped or first._description.preset != "full":
            return train(documents)
        return train(documents, base=first)


@cache
def _compile_training() -> None:
    """So that the first annotation is learnt as quickly as the others."""
    name = Entity(0, 3, "NAME", SAMPLE[:3])
    with showing_progress(False):
        ready(train([Document(f"{SAMPLE} {n}", [name]) for n in range(20)], base="en"))
