import json
import warnings

import pytest

import identifinder


class Result(list):
    """The documents that were read, and the warning that came with them."""

    warning = ""

    @property
    def names(self):
        return [(entity.text, entity.label) for each in self for entity in each.entities]

    @property
    def texts(self):
        return [document.text for document in self]


@pytest.fixture
def save(tmp_path):
    """Save text, bytes, or a list of records as JSON lines. The name tells nothing by default."""

    def save_file(content, name="input"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save_file


@pytest.fixture
def read_path():
    def read(path, **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", identifinder.IdentifinderWarning)
            result = Result(identifinder.read(path, **options))
        assert len(caught) <= 1
        result.warning = "".join(str(each.message) for each in caught)
        return result

    return read


@pytest.fixture
def read(save, read_path):
    return lambda content, name="input", **options: read_path(save(content, name), **options)


@pytest.fixture
def refusal(read):
    """The error that reading gives, as ``line: cause``."""

    def refused(content, name="input", **options):
        with pytest.raises(identifinder.InputError) as caught:
            read(content, name, **options)
        assert caught.value.file.endswith(name)
        return f"{caught.value.line}: {caught.value.cause}"

    return refused
