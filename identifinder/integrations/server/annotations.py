"""The annotations that Label Studio has sent, on disk."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Literal, NamedTuple

import msgspec

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io.json_values import dump_json

# A skipped or deleted annotation keeps its row, so that a late copy cannot bring it back.
_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA synchronous = FULL;
PRAGMA journal_mode = TRUNCATE;
PRAGMA secure_delete = ON;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS annotations (
    project, annotation, task, updated, ground_truth, documents, PRIMARY KEY (project, annotation)
);
COMMIT;
"""


class Annotation(NamedTuple):
    project: str
    annotation: int
    task: int
    updated: str  # in ISO 8601, which sorts as text
    ground_truth: bool
    documents: list[Document] | None  # one for each text of the task; None for a skip


class Annotations:
    """Each change is on disk when its call returns. One process at a time can have them open."""

    def __init__(self, path: Path) -> None:
        self._lock = Lock()
        try:
            self._database = sqlite3.connect(path, timeout=2, check_same_thread=False)
            self._database.executescript(_SET_UP)
        except sqlite3.Error as error:
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            cause = "another server is learning in this folder" if busy else str(error)
            raise InputError(cause, str(path)) from None

    def keep(self, annotations: Iterable[Annotation], *, only_newer: bool = False) -> bool:
        """Add or replace annotations, except by older versions. Say whether any was."""
        rows = [(*each[:-1], each.documents and dump_json(each.documents)) for each in annotations]
        with self._transaction() as database:
            cursor = database.executemany(
                "INSERT INTO annotations VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                "updated = excluded.updated, ground_truth = excluded.ground_truth, "
                "documents = excluded.documents "
                f"WHERE excluded.updated {'>' if only_newer else '>='} updated",
                rows,
            )
            return cursor.rowcount > 0

    def delete(
        self, project: str | None, kind: Literal["annotation", "task"], ids: Iterable[int]
    ) -> bool:
        """Erase annotations by their own ids or their tasks'. Say whether there were any."""
        with self._transaction() as database:
            cursor = database.execute(
                "UPDATE annotations SET documents = NULL WHERE project = coalesce(?, project) "
                f"AND {kind} IN (SELECT value FROM json_each(?))",
                (project, json.dumps(list(ids))),
            )
            return cursor.rowcount > 0

    def documents(self) -> list[Document]:
        """Of each task, the ground truth if one is marked, and else the latest annotation."""
        with self._transaction() as database:
            rows = database.execute(
                "SELECT project, task, documents FROM annotations WHERE documents NOT NULL "
                "ORDER BY project, task, ground_truth, updated, annotation"
            ).fetchall()
        chosen = {(project, task): documents for project, task, documents in rows}
        # Not msgspec's parser, which refuses a lone surrogate.
        records = [record for documents in chosen.values() for record in json.loads(documents)]
        return msgspec.convert(records, list[Document])

    def were_ever_kept(self) -> bool:
        with self._transaction() as database:
            return database.execute("SELECT 1 FROM annotations").fetchone() is not None

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._database:
            yield self._database
