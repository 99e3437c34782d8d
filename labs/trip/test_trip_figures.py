"""Each figure in the lab's texts, in the order of the text, computed from the model."""

from labs.trip.view import TripView
from tests.course.built_in import CONTENT, explained_figures, lesson_figures, run, share


def losing(strategy):
    return share("trip", "edits_lost", strategy=strategy)


def test_the_lesson():
    assert lesson_figures("trip") == [*losing("last_writer_wins"), losing("rebase")[0]]
    assert losing("ownership")[0] == 0


def test_the_symptom_and_the_inspector_offer_the_lessons_fix():
    content = CONTENT["trip"]
    fixes = {symptom.fixed_by for symptom in content.symptoms}
    assert [e.params for e in content.experiments if e.id in fixes] == [{"strategy": "ownership"}]
    assert content.teaches["lost_edit"].fix == "strategy=ownership"


def test_the_lanes_say_the_words_at_stake():
    cards = TripView(run("trip")).diagram().cards
    lost = [card.text.replace("\n", " ") for card in cards if card.lost and card.lane == "/plan"]
    assert lost == ["Our anniversary trip", "Bring jackets"]


def test_the_explanations():
    assert explained_figures("trip") == {
        "lose-nothing": [*losing("last_writer_wins")],
        "never-lose": [*losing("rebase")],
    }
