"""Files that another program holds open, as a virus scanner does. Only Windows minds that."""

import sys

import pytest

from game.io import files
from game.io.files import AppendOnlyFile, write_atomically

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="others replace an open file")


@pytest.fixture
def path(tmp_path):
    write_atomically(tmp_path / "settings.json", b"old")
    return tmp_path / "settings.json"


@on_windows
def test_a_file_that_is_held_open_for_a_moment_is_replaced_once_it_is_closed(path, monkeypatch):
    with path.open("rb") as scanner:
        monkeypatch.setattr(files.time, "sleep", lambda _: scanner.close())
        write_atomically(path, b"new")
        assert scanner.closed
    assert path.read_bytes() == b"new"


@on_windows
def test_a_file_that_stays_open_is_reported_and_kept_with_no_draft_left(path, monkeypatch):
    monkeypatch.setattr(files, "REPLACE_WAIT_S", 0)
    with path.open("rb"), pytest.raises(PermissionError):
        write_atomically(path, b"new")
    assert {it: it.read_bytes() for it in path.parent.iterdir()} == {path: b"old"}


def test_every_byte_is_stored_as_given_even_while_the_file_is_being_read(path):
    every_byte = bytes(range(256)) + b"\r\n"
    write_atomically(path, every_byte)
    journal = AppendOnlyFile(path)
    with path.open("rb"):
        journal.append(every_byte)
    journal.close()
    assert path.read_bytes() == 2 * every_byte
