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


def test_the_reference_has_every_exported_name():
    text = REFERENCE.read_text(encoding="utf-8")
    assert [name for name in statelab.__all__ if not re.search(f"`{name}[`(]", text)] == []


def prose_of(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1$", "", page.read_text(encoding="utf-8"))


def leads_somewhere(page, target):
    path, _, anchor = target.partition("#")
    file = page.parent / path if path else page
    if not (anchor and file.exists()):
        return file.exists()
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(file))
    return anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("page", PAGES + READMES, ids=lambda page: page.name)
def test_every_link_leads_to_its_file_and_heading(page):
    targets = re.findall(r"\]\((?!\w+:)([^)]+)", prose_of(page))
    assert [target for target in targets if not leads_somewhere(page, target)] == []
