import pytest


def pytest_collection_modifyitems(items):
    """The whole matches take minutes, so they start first and the rest run beside them."""
    items.sort(key=lambda item: item.path.name != "test_whole_matches.py")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real home folder."""
    monkeypatch.setenv("LANESTEP_HOME", str(tmp_path))
    return tmp_path
