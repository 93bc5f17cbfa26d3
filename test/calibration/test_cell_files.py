import pytest

from i2a_ros.calibration.cell_files import CellFiles, save_calibration
from i2a_ros.calibration.files import Calibration, load_calibration
from i2a_ros.core.errors import BadInput
from i2a_ros.core.profile import load_profile
from i2a_ros.core.settings.robot import RobotSettings

CALIBRATION = Calibration(frame="base_link", position=(0.5, 1e-5, 1.1), orientation=(1, 0, 0, 0))


@pytest.fixture(autouse=True)
def _own_data(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def files(robot="ur5e", namespace=""):
    return CellFiles(load_profile(RobotSettings(profile=robot)), namespace)


def test_taught_places_add_up_and_replace_their_namesakes():
    for name, at in (("shelf", (0.1, 0.2, 0.3)), ("no", (0.4, 0, 0)), ("OutBox", (0, 0.5, 0.1)), ("Shelf", (1, 0, 0))):
        files().teach(name, at)
    assert files().profile().places == {"no": (0.4, 0, 0), "OutBox": (0, 0.5, 0.1), "Shelf": (1, 0, 0)}


def test_another_arm_or_namespace_is_another_cell():
    files(namespace="/left").teach("shelf", (0.1, 0.2, 0.3))
    save_calibration(files(namespace="/left").calibration, CALIBRATION, "")
    assert load_calibration(files(namespace="/left").profile().camera.calibration) == CALIBRATION
    for other in (files(), files(namespace="/right"), files("fr3", "/left")):
        assert "shelf" not in other.profile().places and other.profile().camera.calibration is None


def test_the_last_file_is_kept_and_a_damaged_one_is_not_overwritten(tmp_path):
    (path := tmp_path / "camera.yaml").write_text("the last one")
    save_calibration(path, CALIBRATION, "two\nlines")
    assert (tmp_path / "camera.yaml.old").read_text() == "the last one" and load_calibration(path) == CALIBRATION
    files().teach("shelf", (0.1, 0.2, 0.3))
    files().places.write_text(damaged := "places: {shelf: [100, 200, 300]}")
    with pytest.raises(BadInput, match="metres"):
        files().teach("bin", (0, 0.5, 0))
    assert files().places.read_text() == damaged


def test_a_calibration_that_cannot_be_written_is_shown(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInput, match=r"(?s)Cannot write.*position: \[0.5"):
        save_calibration(tmp_path / "file" / "camera.yaml", CALIBRATION, "")
