import pytest

from statelab.authoring.catalog import BUILT_IN
from tests.course.built_in import LABS, ends, every, explained_figures, lesson_figures, run, share

LAB = "subagents"


@pytest.mark.parametrize(
    ("design", "work", "verdicts"),
    [
        ("whole_state", "two_files", {"edit_lost": 18, "ok": 2}),
        ("whole_state", "one_file", {"edit_lost": 18, "ok": 2}),
        ("whole_state", "list", {"doubled": 20}),
        ("changes_only", "two_files", {"ok": 20}),
        ("changes_only", "one_file", {"edit_lost": 18, "ok": 2}),
        ("changes_only", "list", {"ok": 20}),
        ("three_way", "two_files", {"ok": 20}),
        ("three_way", "one_file", {"conflict": 18, "ok": 2}),
        ("three_way", "list", {"ok": 20}),
    ],
)
def test_how_every_schedule_ends(design, work, verdicts):
    found = every(LAB, design=design, work=work)
    assert (found.complete, dict(found.verdicts)) == (True, verdicts)
    assert not any("+" in LABS[LAB].value_label(end.metrics["result"]) for end in found.outcomes)


def cards(schedule=None, **settings):
    return BUILT_IN.view(LAB)(run(LAB, schedule, **settings)).diagram().cards


def test_the_picture_shows_the_untouched_file_come_back_and_strikes_out_the_edit():
    drawn = {(card.lane, card.step): card for card in cards()}
    assert [(chip.text, chip.tone) for chip in drawn["b", 6].chips] == [
        ("app: old", "plain"),
        ("docs: B's edit", "amber"),
    ]
    lost = {(*at, chip.text) for at, card in drawn.items() for chip in card.chips if chip.lost}
    assert lost == {("a", 5, "app: A's edit"), ("/files", 5, "app: A's edit")}


@pytest.mark.parametrize(
    "settings", [{"design": "three_way", "work": "one_file"}, {"work": "list"}]
)
def test_a_conflict_or_a_doubled_note_is_not_drawn_as_a_loss(settings):
    assert not any(part.lost for card in cards(**settings) for part in (card, *card.chips))


def test_the_longest_list_is_drawn_whole():
    *_, last = (card for card in cards("a,a,a", work="list") if card.lane == "/notes")
    assert ", ".join(chip.text for chip in last.chips) == "task, task, A, task, task, A, B"


def test_the_figures_in_the_texts():
    assert lesson_figures(LAB) == [*reversed(share(LAB, "edit_lost"))]
    steps = run(LAB, "a,a,a", work="list").timeline().steps
    copied, total = (len(steps[number].snapshot["notes"]) for number in (4, 6))
    assert explained_figures(LAB) == {"in-sequence": [copied, total - copied, total]}
    assert ends(LAB, "a,a,a", work="list")["extra_notes"] == total - 3
