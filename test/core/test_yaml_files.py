import pytest

from i2a_ros.core.errors import BadInput
from i2a_ros.core.settings import load_settings

CLEAN = "runtime:\n  program_seconds: 4.0\nplanning:\n  planner: grammar\n"


def loaded(tmp_path, content):
    path = tmp_path / "settings.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(path)


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("4.0", "4"),
        CLEAN.replace("4.0", "40e-1"),
        CLEAN.replace("grammar", "Grammar"),
        CLEAN + "sim:\n  # depth: false\n",
    ],
)
def test_a_file_as_people_save_it_means_the_same(tmp_path, typed):
    settings = loaded(tmp_path, typed)
    assert settings == loaded(tmp_path, CLEAN)
    assert settings.runtime.program_seconds == 4


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("runtime: {retrys: 1}", "runtime: unknown key 'retrys'. Did you mean 'retries'"),
        ("runtime: {}\nruntime: {}", "line 2: the key 'runtime' is repeated"),
        ("runtime: {retries: many}", "runtime.retries: .* not 'many'"),
        ("runtime: {program_seconds: .nan}", "finite"),
        ("runtime:\n\tretries: 1", "line 2"),
        ("runtime: {program_seconds: 1:30}", "not '1:30'"),
        ("perception: {min_size: 12, max_size: 600}", r"min_size: 12 is too large.*12 mm is 0.012"),
        ("- 1", "dictionary"),
        ("pictures: pièces".encode("latin-1"), "UTF-8"),
        ("[" * 5000, "YAML"),
        ("#" * 1_000_001, "limit"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_mistake_is_named(tmp_path, typed, cause):
    with pytest.raises(BadInput, match=cause):
        loaded(tmp_path, typed)


def test_a_path_is_relative_to_its_file(tmp_path):
    assert loaded(tmp_path, "pictures: parts").pictures == tmp_path / "parts"


def test_no_break_spaces_from_a_web_page_are_named(tmp_path):
    (tmp_path / "a.yaml").write_text("version:\xa01\nruntime: {retries: 1}\n", encoding="utf-8")
    with pytest.raises(BadInput, match="no-break spaces"):
        load_settings(tmp_path / "a.yaml")


def test_a_leading_zero_is_not_octal_and_a_name_keeps_it(tmp_path):
    settings = loaded(tmp_path, "sim: {camera_tilt: 045, camera_width: 0640}\nrobot: {places: {007: [-01, 0, 00]}}")
    assert (settings.sim.camera_tilt, settings.sim.camera_width) == (45, 640)
    assert settings.robot.places == {"007": (-1, 0, 0)}
