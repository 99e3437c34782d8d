import pytest

from statelab import StatelabError
from tests.traces.dumps import event, found, has_note, inspected, verdict


def race(earlier, later, base=None):
    setup = event("setup", {} if base is None else {"k": base})
    return inspected([setup, event("a", {"k": earlier}, "p.a"), event("b", {"k": later}, "p.b")])


@pytest.mark.parametrize(
    ("earlier", "later", "lost"),
    [
        (["x", "y"], ["y", "z"], ["x"]),
        (["x", "x"], ["x", "y", "z"], ["x"]),
        ([{"by": "a"}], [{"by": "b"}], [{"by": "a"}]),
        ({"a": 1, "both": 0}, {"b": 2, "both": 0}, {"a": 1}),
        ({"a": {"deep": [1]}}, {"a": {"deep": [2]}}, {"a": {"deep": [1]}}),
        ("valid", "invalid", "valid"),
        ("approved", "not-approved", "approved"),
        ("10", "-10", "10"),
        ("10", "10%", "10"),
        ("1", "1,000", "1"),
        (1, True, 1),
        ([1], [True], [1]),
        (0, 2, 0),
        (0.5, 10**400, 0.5),
        (False, None, False),
    ],
)
def test_concurrent_writes_that_lose_something(earlier, later, lost):
    [finding] = race(earlier, later).findings
    assert (finding.kind, finding.lost) == ("overwritten", lost)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("same", "same"),
        (["x"], ["y", "x"]),
        ({"a": 1}, {"b": 2, "a": 1}),
        ("First.", "First. Second."),
        ([], ["x"]),
    ],
)
def test_a_later_write_that_includes_the_earlier_is_clean(earlier, later):
    assert race(earlier, later).findings == []


def test_a_member_that_the_earlier_branch_left_alone_is_not_its_loss():
    base = {"a": 0, "b": 0}
    assert race({"a": 1, "b": 0}, {"a": 1, "b": 1}, base).findings == []
    assert race({"a": 1, "b": 0}, {"a": 0, "b": 1}, base).findings[0].lost == {"a": 1}


@pytest.mark.parametrize(
    ("first", "second", "concurrent"),
    [
        ("p.a", "p.b", True),
        ("root.p.a", "root.p.b", True),
        ("a@1", "b@1", True),
        ("a@1.p.x", "b@1", True),
        ("a@1.p.x", "a@1.p.y", True),
        ("p.a.q.x", "p.b", True),
        ("p.a", "p.a", False),
        ("p.a", "q.b", False),
        ("p.a", None, False),
        (None, "p.a", False),
        ("p.a.q.x", "p.a.r.y", False),
        ("a@1", "a@1.b@1", False),
    ],
)
def test_which_branches_run_side_by_side(first, second, concurrent):
    inspection = inspected([event("a", {"k": "A"}, first), event("b", {"k": "B"}, second)])
    assert bool(inspection.findings) == concurrent


def test_a_step_on_the_trunk_ends_a_fork_but_bookkeeping_does_not():
    a, b = event("a", {"k": "A"}, "p.a"), event("b", {"k": "B"}, "p.b")
    assert inspected([a, event("critic", {}), b]).ok
    assert not inspected([a, event("p", {}, agentState={}), b]).ok


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("AbaB", "warning"),
        ("aAbaaB", "warning"),
        ("abAB", "error"),
        ("abABab", "warning"),
        ("AbB", "error"),
    ],
)
def test_a_round_of_a_loop_may_end_between_two_writes(order, expected):
    """A capital is a write to the shared key."""
    events = [event(n.lower(), {"k": n} if n.isupper() else {}, f"p.{n.lower()}") for n in order]
    assert verdict(inspected(events)) == expected


def test_a_tool_call_does_not_end_a_round():
    call = event("b", {}, "p.b") | {"content": {"parts": [{"functionCall": {"name": "find"}}]}}
    a, b = event("a", {"k": "A"}, "p.a"), event("b", {"k": "B"}, "p.b")
    assert verdict(inspected([a, call, event("a", {}, "p.a"), b])) == "error"


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("Day one: a tram ride.\nDay two: open", "Day one: a tram ride.\nDay two: sail", "warning"),
        ([1, 0], [2, 0], "warning"),
        ("The result of researcher A", "The result of researcher B", "error"),
        (["seed", "A"], ["seed", "B"], "warning"),
        ("Intro. Take a tram. Then eat.", "Intro. Walk. Sleep early.", "warning"),
        ([1, 2], [3, 4], "warning"),
        ("First.", "Intro. First. Second.", "warning"),
        ("x", ["x", "y"], "warning"),
        ("0", "1", "warning"),
        (None, "B", "warning"),
        ([True, False], [False, True], "warning"),
    ],
)
def test_a_branch_may_edit_part_of_an_unknown_opening_value(earlier, later, expected):
    assert verdict(race(earlier, later)) == expected


def test_an_error_between_branches_says_only_what_the_trace_shows():
    assert race(["A"], ["B"]).findings[0].text == (
        'b replaced /k on a parallel branch, and kept none of what a had added. Lost: ["A"].'
    )


def test_branches_that_each_add_words_to_a_known_text():
    assert verdict(race("Seen: a", "Seen: a b", "Seen:")) == "green"
    assert verdict(race("Seen: a", "Seen: b", "Seen:")) == "error"


def test_a_later_invocation_is_clean():
    later = [event("user", {}, invocation="2"), event("b", {"k": ["y"]}, "p.b", invocation="2")]
    assert inspected([event("user", {}), event("a", {"k": ["x"]}, "p.a"), *later]).findings == []


def test_an_invocation_that_resumes_after_another_is_clean():
    events = [
        event("user", {}, invocation="1"),
        event("user", {}, invocation="2"),
        event("a", {"k": 1}, invocation="2"),
        event("user", {}, invocation="1"),
        event("a", {"k": 2}, invocation="1"),
    ]
    assert inspected(events).findings == []


def test_a_key_is_escaped_in_its_pointer():
    events = [event("a", {"a/b~": "A"}, "p.a"), event("b", {"a/b~": "B"}, "p.b")]
    assert found(inspected(events)) == [("overwritten", "/a~1b~0", 2, "a", "b")]


def test_the_stored_state_has_the_last_word():
    state = {"opening": 1, "user:visits": 9}
    events = [event("a", {"user:visits": 1, "temp:scratch": 1})]
    inspection = inspected({"appName": "app", "state": state, "events": events})
    assert inspection.state_at(0) == {"opening": 1}
    assert inspection.state_at(1) == {"opening": 1, "user:visits": 1}
    assert inspection.final_state == state
    assert inspection.conclusive
    changed = inspected({"appName": "app", "state": {"k": 2}, "events": [event("a", {"k": 1})]})
    assert has_note(changed, "do not account for what is stored at /k")


def test_unreadable_events_are_counted():
    inspection = inspected({"appName": "app", "events": [7, event("a", [1]), event("a", {"k": 1})]})
    assert inspection.final_state == {"k": 1}
    assert has_note(inspection, "2 records")


def test_several_sessions_are_refused():
    with pytest.raises(StatelabError, match="2 ADK sessions"):
        inspected([{"app_name": "app", "events": []}] * 2)
