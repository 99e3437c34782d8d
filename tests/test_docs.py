import re
from pathlib import Path

import pytest

import statelab
from docs.generate import READMES, regenerate

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "reference.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("readme", READMES, ids=lambda readme: readme.parent.name)
def test_a_labs_readme_matches_its_model(readme):
    text = readme.read_text(encoding="utf-8")
    assert "<!-- generated -->" in text
    assert regenerate(readme) == text, "Run `make docs`."


def test_the_references_example_runs():
    [example] = re.findall(r"```python\n(.*?)```", REFERENCE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["replay"].schedule[0] == "b"


def test_the_inspectors_example_has_its_fault():
    text = (ROOT / "docs" / "inspector.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```json\n(.*?)```", text, re.DOTALL)
    assert [finding.kind for finding in statelab.inspect(example).findings] == ["overwritten"]


@pytest.mark.parametrize("page", PAGES + READMES, ids=lambda page: page.name)
def test_every_link_to_a_file_leads_to_one(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
