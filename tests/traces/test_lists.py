import pytest

from tests.traces.dumps import event, found, inspected


def in_sequence(earlier, later, second="b"):
    return inspected([event("a", {"k": earlier}), event(second, {"k": later})])


def test_dropping_anothers_items_is_only_a_warning():
    inspection = in_sequence({"inner": [1, 2, 3]}, {"inner": [2, 4]})
    assert found(inspection) == [("dropped", "/k/inner", 2, "a", "b")]
    assert inspection.findings[0].lost == [1, 3]
    assert inspection.ok


def test_an_item_stays_its_authors_when_another_carries_it_along():
    events = [event("a", {"k": ["A"]}), event("b", {"k": ["A", "B"]}), event("b", {"k": ["C"]})]
    [finding] = inspected(events).findings
    assert (finding.actors, finding.lost) == (("a", "b"), ["A"])


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ([0], [1]),
        ([True], [False]),
        (["x", "x"], ["y", "z"]),
        ([{"role": "ai", "text": "A"}], [{"role": "ai", "text": "B"}]),
        ([1, 2, 3], [2, 3, 4]),
        ([{"task": "Pack", "done": False}], [{"task": "Pack", "done": True}]),
        ({"name": "Ann"}, {"city": "Oslo"}),
    ],
)
def test_a_value_that_takes_the_place_of_anothers_is_a_warning(earlier, later):
    [finding] = in_sequence(earlier, later).findings
    assert finding.severity == "warning"


def test_dropping_your_own_items_is_clean():
    assert in_sequence([1, 2], [3], second="a").findings == []


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ([1, 2], [2, 1]),
        ([1, 2, 3], [2, 3]),
        ([1, 1, 2], [1, 2]),
        ([1, 2], [1, 2, 1]),
        ([{"id": 1, "text": "Helo"}], [{"id": 1, "text": "Hello"}]),
        ({"a": 1, "b": 2}, {"b": 2}),
        ("draft", "final"),
    ],
)
def test_ordinary_updates_are_clean(earlier, later):
    assert in_sequence(earlier, later).findings == []


@pytest.mark.parametrize("later", [[1, 2, 1, 2, 3], [1, 2, 3, 1, 2]])
def test_repeating_a_whole_list_with_no_reducer_is_a_warning(later):
    inspection = in_sequence([1, 2], later)
    assert found(inspection) == [("duplicated", "/k", 2, "a", "b")]
    assert inspection.ok


def test_a_loop_that_logs_the_same_words_gets_one_warning():
    events = [event("a", {"k": ["think", "act"] * rounds}) for rounds in (1, 2, 4)]
    assert found(inspected(events)) == [("duplicated", "/k", 2, "a")]
