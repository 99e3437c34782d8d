"""The home page's picture of each lab."""

import pytest

from statelab.core.runner import play, set_up
from statelab.draw.markup import html
from statelab.draw.teaser import WIDTH, teaser
from tests.contract.every_lab import CATALOG, CONTENT, EVERY_LAB


@pytest.mark.parametrize("name", EVERY_LAB)
def test_it_fits_a_phone_and_shows_nothing_of_the_end(name):
    lab, content = CATALOG.lab(name), CONTENT[name]
    opening = [e.run(lab) for e in content.experiments if e.id == content.opening]
    run = opening[0] if opening else play(set_up(lab, {}))
    picture = teaser(CATALOG.view(name)(run).diagram(), "")
    assert float(picture.get("viewBox").split()[2]) <= WIDTH * 1.1, "Shorten the first cards."
    assert "tone-loss" not in html(picture)
    assert len(picture.findall(".//g[@class='column']")) <= len(run.schedule) // 2 + 2


@pytest.mark.parametrize(("name", "card"), [("sent-twice", "Crash"), ("lease", "expired")])
def test_the_opening_column_makes_room_for_a_second_actor(name, card):
    run = play(set_up(CATALOG.lab(name), {}))
    assert f">{card}<" in html(teaser(CATALOG.view(name)(run).diagram(), ""))
