"""No card covers another. tests/browser/test_contract.py measures the labels in real fonts."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statelab.draw.downward import DownwardSwimlane
from statelab.draw.swimlane import Swimlane
from tests.contract.every_lab import CATALOG, EVERY_LAB, extreme_runs
from tests.strategies import runs

pytestmark = pytest.mark.parametrize("name", EVERY_LAB)


def overlaps(run):
    diagram = CATALOG.view(run.lab.id)(run).diagram()
    found = []
    for drawn in (Swimlane(diagram), DownwardSwimlane(diagram)):
        boxes = [drawn.layout.box(card.lane, card.step) for card in drawn.diagram.cards]
        assert boxes
        found += [
            (a, b)
            for a, b in combinations(boxes, 2)
            if a.left <= b.right and b.left <= a.right and a.top <= b.bottom and b.top <= a.bottom
        ]
    return found


def test_no_two_cards_overlap_at_the_extremes(name):
    for run in extreme_runs(name):
        assert overlaps(run) == []


@settings(max_examples=15)
@given(data=st.data())
def test_no_two_cards_overlap_in_any_run(name, data):
    assert overlaps(data.draw(runs(name))) == []
