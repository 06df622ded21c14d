import pytest

from tests.replay.recording import finished_bytes


@pytest.fixture
def finished(tmp_path):
    path = tmp_path / "finished.replay"
    path.write_bytes(finished_bytes())
    return path
