"""A lexicon inside a model file: whole, or by checksum if it comes with the package.

Models outlive releases. So a lexicon file that a release has shipped never changes and never
leaves the package: a better one gets a new file beside it.
"""

from pathlib import Path
from weakref import WeakValueDictionary

from identifinder.errors import ModelError
from identifinder.lexicon.contents import KIND, Lexicon
from identifinder.support.container import (
    Arrays,
    Metadata,
    checksum_of,
    read_container,
    shipped_files,
)

_PREFIX = "lexicon/"
# By checksum. Models of one lexicon share it in memory too.
_loaded: WeakValueDictionary[str, Lexicon] = WeakValueDictionary()


def shipped_lexicon(path: Path) -> Lexicon:
    checksum = checksum_of(path, KIND)
    lexicon = _loaded.get(checksum)
    if lexicon is None:
        lexicon = _loaded.setdefault(checksum, Lexicon.from_arrays(*read_container(path, KIND)))
    return lexicon


def stored(lexicon: Lexicon | None, self_contained: bool) -> tuple[Metadata | None, Arrays]:
    """What a model file holds of its lexicon."""
    if lexicon is None:
        return None, {}
    checksum = next((key for key, known in _loaded.items() if known is lexicon), None)
    if checksum and not self_contained:
        return {"name": lexicon.name, "checksum": checksum}, {}
    metadata, arrays = lexicon.arrays()
    return metadata, {_PREFIX + name: array for name, array in arrays.items()}


def restored(metadata: Metadata | None, arrays: Arrays) -> Lexicon | None:
    """The inverse of ``stored``."""
    if metadata is None:
        return None
    if "checksum" not in metadata:
        own = {name.removeprefix(_PREFIX): a for name, a in arrays.items() if _PREFIX in name}
        return Lexicon.from_arrays(dict(metadata), own)
    for path in shipped_files("*.lex"):
        if checksum_of(path, KIND) == metadata["checksum"]:
            return shipped_lexicon(path)
    raise ModelError(
        f"the model needs a later release's lexicon {metadata['name']!r}: upgrade identifinder, "
        "or train it with --self-contained"
    )
