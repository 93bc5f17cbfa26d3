"""Keeps every test away from the user's files, keys and network."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

# Downloaded models stay shared with the user; all else that a test writes is thrown away.
os.environ.setdefault("HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "huggingface"))
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "I2A_LLM_MODEL"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME", "ROS_HOME"):
        os.environ[name] = str(tmp_path_factory.mktemp(name.lower()))


@pytest.fixture(scope="session")
def photos():
    folder = Path(__file__).parents[2] / "shared" / "photos"
    if not folder.is_dir():
        pytest.skip("the real photos belong to their authors and are not part of the project")
    return folder


@pytest.fixture(scope="session")
def scans():
    folder = Path(__file__).parents[2] / "shared" / "objects"
    if not folder.is_dir():
        pytest.skip("the scanned objects belong to their authors and are not part of the project")
    return folder
