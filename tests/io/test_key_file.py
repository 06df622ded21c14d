import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from game.errors import LanestepError
from game.io import key_file
from game.io.key_file import KeyFile


def test_clients_that_start_together_share_one_key_and_the_relay_has_another():
    with ThreadPoolExecutor(4) as pool:
        keys = set(pool.map(lambda _: KeyFile("player").private_key, range(4)))
    assert keys == {KeyFile("player").private_key} != {KeyFile("relay").private_key}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has access lists instead of modes")
def test_only_its_owner_can_read_a_key():
    path = KeyFile("player").path
    assert [stat.S_IMODE(it.stat().st_mode) for it in (path, path.parent)] == [0o600, 0o700]


def test_a_key_that_the_disk_refused_is_stored_later(home, caplog, monkeypatch):
    monkeypatch.setattr(key_file, "RETRY_S", 0)
    (home / "keys").touch()
    key = KeyFile("relay")
    key.retry()
    assert "is not stored" in caplog.text
    (home / "keys").unlink()
    key.retry()
    assert KeyFile("relay").private_key == key.private_key


@pytest.mark.parametrize("content", [b"", b"\xff", b'{"version": 2, "private_key": ""}'])
def test_a_file_that_holds_no_key_is_named_and_left_alone(content):
    path = KeyFile("player").path
    path.write_bytes(content)
    with pytest.raises(LanestepError, match=r"player\.json holds no key"):
        KeyFile("player")
    assert path.read_bytes() == content
