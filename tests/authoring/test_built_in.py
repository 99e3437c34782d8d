"""A built-in lab is a folder like any other."""

import shutil
from graphlib import TopologicalSorter

import pytest

import statelab
from statelab.authoring.catalog import BUILT_IN, built_in_labs
from statelab.authoring.checks import fresh_pythons
from statelab.authoring.folders import open_catalog
from statelab.authoring.sources import imports, parse
from statelab.core.runner import play, set_up
from statelab.course.content import content_of
from statelab.draw.scene import lab_scene
from statelab.site.build import build_site
from statelab.site.checks import check_added_labs
from tests.authoring.folders import write_lab

pytestmark = pytest.mark.usefixtures("one_python")


@pytest.mark.parametrize("name", BUILT_IN.packages)
@pytest.mark.thorough
def test_a_copy_passes_the_checks_and_gives_the_same_replays_and_pictures(
    name, tmp_path, monkeypatch
):
    """This is why a built-in lab may run without the guard."""
    monkeypatch.setattr(fresh_pythons, "BUDGET", 1000)
    catalog = open_catalog([shutil.copytree(BUILT_IN.packages[name].folder, tmp_path / "copy")])
    assert list(catalog.added) == [name]
    assert list(catalog.packages) == list(BUILT_IN.packages)
    check_added_labs(catalog)

    experiments = content_of(catalog, name).experiments

    def shown(catalog):
        lab, view = catalog.lab(name), catalog.view(name)
        runs = [play(set_up(lab, {})), *(e.run(lab) for e in experiments)]
        return [lab_scene(view(run)) for run in runs]

    assert shown(catalog) == shown(BUILT_IN)


@pytest.mark.parametrize("name", BUILT_IN.packages)
def test_a_model_never_imports_its_picture(name):
    folder = BUILT_IN.packages[name].folder
    modules = {file.stem: file for file in folder.glob("*.py")}
    targets = {
        module: {found.target for found in imports(parse(file), file.name)}
        for module, file in modules.items()
    }
    graph = {
        module: {t.split(".")[0] for t in targets[module]} & set(modules) for module in modules
    }
    model = {"model"}
    for module in reversed(list(TopologicalSorter(graph).static_order())):  # Refuses a circle.
        if module in model:
            model |= graph[module]
            assert not [target for target in targets[module] if target.startswith("statelab.draw")]
    assert "view" not in model


def test_a_new_folder_is_found_and_follows_those_in_the_order(tmp_path, monkeypatch):
    for name in ("a-new-one", "first", "second"):
        write_lab(tmp_path / name, ('"tiny"', f'"{name}"'))
    (tmp_path / "course.toml").write_text('[[parts]]\nlabs = ["second", "first"]')
    monkeypatch.setattr("statelab.authoring.catalog.LABS_FOLDER", tmp_path)
    catalog = built_in_labs()
    assert list(catalog.packages) == ["second", "first", "a-new-one"]
    assert statelab.run(catalog.lab("A new one")).lab == "a-new-one"


@pytest.mark.thorough
def test_an_added_lab_replaces_a_built_in_one_that_other_pages_link_to(tmp_path):
    glossary = "## Zeta\n\nSee [a race](#race-condition).\n\n## Actor\n\nOne who *moves*.\n"
    lesson = "[Zeta](glossary.html#zeta)"
    folder = write_lab(tmp_path, ('"tiny"', '"counter"'), glossary_md=glossary, lesson_md=lesson)
    site = build_site(open_catalog([folder]))
    assert "Tiny café" in site["counter.html"].decode()
    terms = site["glossary.html"].decode()
    assert terms.count('id="actor"') == 1
    places = [terms.index(part) for part in ("<em>moves", 'id="checkpoint"', 'id="zeta"')]
    assert places == sorted(places)
    assert not any("reload" in path or b"reload.js" in content for path, content in site.items())
