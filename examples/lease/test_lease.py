from pathlib import Path

import pytest

import statelab

LAB = statelab.open_lab(Path(__file__).parent)


@pytest.mark.parametrize("design", ["lease_only", "check_first", "fence_writes"])
def test_three_designs_sometimes_lose_a_write(design):
    assert set(statelab.explore(LAB, {"design": design}).verdicts) == {"ok", "write_lost"}


def test_fencing_reads_too_never_does():
    assert set(statelab.explore(LAB, {"design": "fence_reads"}).verdicts) == {"ok"}


def test_the_opening_run_shows_the_stall_the_expiry_and_the_late_write():
    actions = [f"{step.actor} {step.action}" for step in statelab.run(LAB).steps]
    story = ["a stall", "b time_out", "b write", "a write"]
    assert [action for action in actions if action in story] == story
