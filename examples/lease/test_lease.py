from pathlib import Path

import pytest

import statelab

LAB = statelab.open_lab(Path(__file__).parent)


@pytest.mark.parametrize("design", ["lease_only", "check_first", "fence_writes"])
def test_three_designs_sometimes_lose_a_write(design):
    assert set(statelab.explore(LAB, {"design": design}).verdicts) == {"ok", "write_lost"}


def test_fencing_reads_too_never_does():
    assert set(statelab.explore(LAB, {"design": "fence_reads"}).verdicts) == {"ok"}


def test_the_opening_run_shows_the_expiry_the_stall_and_the_late_write():
    actions = [step.action for step in statelab.run(LAB).steps if step.actor != "b"]
    assert actions[-4:] == ["expire", "stalled", "write", "confirm"]
