"""A lab's code follows every run of the lab, and "Edit this code" gives a program that runs."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statelab import AsyncioProgram, Program
from statelab.core.explorer import explore
from statelab.core.params import Params
from statelab.core.runner import play, set_up
from statelab.programs.loading import load_program
from tests.contract.every_lab import CATALOG, EVERY_LAB, ROOT, extreme_runs
from tests.strategies import runs


def listing_of(run):
    return CATALOG.view(run.lab.id)(run).listing()


DEFAULT_RUNS = {name: play(set_up(CATALOG.lab(name), {})) for name in EVERY_LAB}
WITH_CODE = [name for name, run in DEFAULT_RUNS.items() if listing_of(run)]


def check_that_it_follows(run):
    listing = listing_of(run)
    assert len(listing.cursors) == len(run.states)
    for actor, blocks in listing.code.items():
        shown = {line for block in blocks for line in block}
        cursors = [step[actor] for step in listing.cursors]
        # A task of a plain script has no line before it starts.
        at_work = [c for c in cursors if c.status != "finished" and c.note != "has not started"]
        assert {cursor.line for cursor in at_work} <= shown
    if not isinstance(run.lab, Program):  # A program's run may end early, at a failed check.
        assert {listing.cursors[-1][actor].status for actor in listing.code} <= {
            "finished",
            "failed",
        }


def test_the_first_three_labs_have_code():
    assert {"counter", "researchers", "trip"} <= set(WITH_CODE)


@pytest.mark.parametrize("name", WITH_CODE)
def test_the_code_follows_the_runs_at_the_extremes(name):
    for run in extreme_runs(name):
        check_that_it_follows(run)


@pytest.mark.parametrize("name", WITH_CODE)
@settings(max_examples=12)
@given(data=st.data())
def test_the_code_follows_any_run(name, data):
    check_that_it_follows(data.draw(runs(name)))


@pytest.mark.parametrize("name", [n for n in WITH_CODE if isinstance(DEFAULT_RUNS[n].lab, Program)])
def test_a_lab_that_is_a_program_has_the_verdicts_of_the_program_that_it_offers(name):
    lab, text = DEFAULT_RUNS[name].lab, listing_of(DEFAULT_RUNS[name]).program
    assert text, "Its actors or checks use more than plain data, settings and functions."
    found = explore(lab).verdicts
    as_a_program = Counter()
    for verdict, count in found.items():
        # A plain script has one verdict for all its asserts.
        fault = "failed" if isinstance(lab, AsyncioProgram) else verdict
        as_a_program[fault if lab.verdicts[verdict].fault else "ok"] += count
    assert explore(load_program(text)(Params())).verdicts == as_a_program


@pytest.mark.parametrize("name", [n for n in WITH_CODE if isinstance(DEFAULT_RUNS[n].lab, Program)])
def test_a_program_lab_uses_only_what_the_guide_gives_an_author(name):
    folder = next(ROOT.glob(f"*/{name}/model.py")).parent
    files = [f for f in folder.glob("*.py") if not re.match("view$|script$|test_", f.stem)]
    code = "".join(file.read_text("utf-8") for file in files)
    guide = (ROOT / "docs" / "authoring.md").read_text("utf-8")
    assert not re.search(r"(from|import) statelab\.|state\[\d", code)
    used = set(re.findall(r"(?:self|super\(\))\.(\w+)", code))
    assert used <= set(re.findall(r"`(?:self\.)?(\w+)[`(]", guide))


def test_a_labs_code_is_shown_without_annotations():
    [[block], _] = listing_of(DEFAULT_RUNS["one-thread"]).code.values()
    assert next(iter(block.values())) == "async def run(question):"
