import pytest


@pytest.fixture(autouse=True)
def _own_words(tmp_path, monkeypatch):
    """A word that is taught lasts, and must not reach other tests."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
