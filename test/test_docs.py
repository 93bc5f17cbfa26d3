import re
from pathlib import Path

import pytest

from i2a_ros.core.settings import Settings
from i2a_ros.core.yaml_files import Section
from i2a_ros.skills.api import BUILT_IN

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), flags=re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def keys(model):
    for name, field in model.model_fields.items():
        yield from keys(type(field.default)) if isinstance(field.default, Section) else [name]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_setting_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    assert [key for key in keys(Settings) if not re.search(rf"[`.]{key}[`:]", manual)] == []


def test_every_function_of_the_robot_api_is_in_the_manual():
    page = (ROOT / "docs" / "programs.md").read_text()
    assert [name for name in BUILT_IN if f"`{name}" not in page] == []
