import os

import pytest

from identifinder.support.files import atomic_write


def test_a_link_stays_a_link_and_its_target_keeps_its_permissions(tmp_path):
    (target := tmp_path / "target").touch(0o604)
    (link := tmp_path / "link").symlink_to(target)
    with atomic_write(link) as stream:
        stream.write(b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o604)


@pytest.mark.parametrize(("private", "mode"), [(False, 0o644), (True, 0o600)])
def test_a_new_file_follows_the_umask_unless_it_is_private(tmp_path, private, mode):
    before = os.umask(0o022)
    with atomic_write(tmp_path / "new", private=private):
        os.umask(before)
    assert (tmp_path / "new").stat().st_mode & 0o777 == mode


def test_the_longest_name_can_be_written(tmp_path):
    with atomic_write(tmp_path / ("😀" * 63)):
        pass
    assert os.listdir(tmp_path) == ["😀" * 63]
