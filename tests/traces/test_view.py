import json
import re
from xml.etree.ElementTree import fromstring

import pytest

from statelab import StatelabError
from statelab.draw.layout import text_width
from statelab.traces import inspect
from statelab.traces.view import findings as listed
from statelab.traces.view import overview
from statelab.traces.view.scene import WINDOW, scene
from statelab.traces.view.selection import Selection
from statelab.traces.view.text import fitted
from tests.traces.dumps import RECORDED, delta, event, inspected, op, recorded, snapshot


def at(markup, step):
    """The markup as the player shows it at a step."""
    root = fromstring("<r>" + re.sub(r" (data-follow|hidden)(?=[ >])", "", markup) + "</r>")
    for parent in list(root.iter()):
        parent[:] = [
            child
            for child in parent
            if int(child.get("data-from", 0)) <= step < int(child.get("data-until", step + 1))
        ]
    return root


def texts(root, path):
    return ["".join(element.itertext()) for element in root.iterfind(path)]


def lines(shown, step):
    return texts(at(shown["details"], step), ".//pre/span")


def lanes(shown):
    return texts(at(shown["picture"], 0).find(".//svg"), ".//text")[1:]


def struck(shown, step):
    return texts(at(shown["picture"], step).find(".//div"), ".//g[@class='tone-loss']/text")


def viewed(name):
    return overview(Selection(inspect(recorded(name))))


@pytest.fixture(scope="module")
def long():
    """Of 1,000 steps, every tenth writes /b and the rest /a. Every fiftieth fails at /open."""
    deltas = (
        delta(op("test", "/open", n % 50 > 0), op("replace", "/a" if n % 10 else "/b", n))
        for n in range(2, 1001)
    )
    return inspected([snapshot({"open": True, "a": 0, "b": 0}), *deltas])


@pytest.mark.parametrize("name", sorted(RECORDED))
def test_the_snapshot_is_the_state_at_every_step(name):
    inspection = inspect(recorded(name))
    shown = overview(Selection(inspection))["scene"]
    assert [frame["text"] for frame in shown["frames"][1:]] == [s.text for s in inspection.steps]
    for step in range(len(inspection.steps) + 1):
        text, state = "".join(lines(shown, step)), inspection.state_at(step)
        if state is None:
            assert "no state" in text
        elif "…" not in text:
            assert json.loads(text) == state


def test_a_loss_is_struck_out_at_its_step_where_the_page_opens():
    shown = viewed("adk-shared-key.json")
    assert shown["position"] == 3
    assert lanes(shown["scene"]) == [
        "user",
        "researcher_a",
        "researcher_b",
        "join",
        "report",
        "State",
    ]
    assert (struck(shown["scene"], 2), struck(shown["scene"], 3)) == ([], ["A1", "A2", "A3"])
    assert texts(at(shown["scene"]["details"], 3), ".//del") == ['["A1", "A2", "A3"]']
    assert texts(at(shown["scene"]["details"], 4), ".//del") == []


def test_a_rejected_delta_is_a_loss_and_a_repeat_is_not():
    details = viewed("agui-failed-tests.sse")["scene"]["details"]
    assert texts(at(details, 5), ".//del") == ['"Lisbon by tram and sail"']
    repeated = viewed("langgraph-duplicated.json")
    assert struck(repeated["scene"], 4) == []
    assert "loss" not in repeated["verdict"]


def test_the_all_clear_needs_a_dump_that_shows_the_state():
    assert "verdict good" in viewed("adk-distinct-keys.json")["verdict"]
    assert "Inconclusive" in viewed("langgraph-updates.json")["verdict"]


@pytest.mark.parametrize("position", [0, 17, 500, 1000])
def test_a_window_surrounds_any_position(long, position):
    shown = scene(Selection(long), position)
    assert (len(shown["frames"]), shown["window"]["lastStep"]) == (WINDOW, 1000)
    assert shown["frames"][position - shown["window"]["first"]]["clocks"] == {"": position}
    assert json.loads("".join(lines(shown, position))) == long.state_at(position)


def test_a_filter_keeps_one_key_and_the_steps_own_numbers(long):
    shown = overview(Selection(long, "/b"), step=505)
    assert shown["showing"] == "1 key, in 101 of 1,000 steps"
    frame = shown["scene"]["frames"][shown["position"] - shown["scene"]["window"]["first"]]
    assert frame["readout"].strip() == "500 / 1000"
    assert lines(shown["scene"], 500) == ["{", '  "b": 490', "}"]


def test_a_failed_delta_belongs_to_the_key_it_tested_and_those_it_wrote(long):
    assert [len(Selection(long, key).findings) for key in ("open", "b", "a")] == [20, 20, 0]


def test_a_filter_matches_a_whole_key_or_else_a_part():
    inspection = inspected([event("a", {"Note": 1, "Notes": 2, "a/b": 3})])
    matches = {text: list(Selection(inspection, text).keys) for text in ("Note", " not", "/a~1b")}
    assert matches == {"Note": ["Note"], " not": ["Note", "Notes"], "/a~1b": ["a/b"]}
    with pytest.raises(StatelabError, match="No step writes"):
        Selection(inspection, "absent")


def test_findings_come_a_page_at_a_time_and_by_kind():
    lists = [snapshot({"l": [1, 2]}), delta(op("replace", "/l", [1, 2, 1, 2]))]
    inspection = inspected([*lists, *[delta(op("remove", "/absent"))] * 45])
    page = listed.page(Selection(inspection), 45)
    assert (page["first"], page["count"]) == (40, 6)
    assert texts(at(page["markup"], 0), ".//button")[-1] == "Go to step 47"
    assert overview(Selection(inspection, kind="duplicated"))["marks"] == [2]


def test_a_state_of_megabytes_is_abridged_around_its_change():
    state = {"text": "x" * 2_000_000, **{f"k{n}": list(range(22)) for n in range(3000)}}
    shown = overview(Selection(inspected([snapshot(state), delta(op("add", "/k2500/20", "new"))])))
    assert len(json.dumps(shown)) < 60_000
    lit = texts(at(shown["scene"]["details"], 2), ".//span[@data-changed='2']")
    assert lit == ['    "new",']
    assert "  … 2,471 more" in lines(shown["scene"], 2)


def test_a_crowd_shares_a_lane_but_not_the_authors_of_a_finding():
    writes = [
        event(f"w{n}", {f"k{n % 49}" if n != 30 else "k20": f"v{n}"}, f"f.w{n}") for n in range(49)
    ]
    shown = overview(Selection(inspected(writes)))["scene"]
    assert {"w20", "w30", "31 others"} < set(lanes(shown))
    assert "w40" in texts(at(shown["picture"], 0), ".//g[@class='card']//text")


@pytest.mark.parametrize(
    "name", ["parallel_research_agent_12", "研究" * 40 + "12", "." * 999 + "12"]
)
def test_a_long_name_fits_and_keeps_its_end(name):
    assert text_width(fitted(name, 110)) <= 110
    assert fitted(name, 110).endswith("12")


@pytest.mark.parametrize("state", [None, 0, "text", [], [1, [2]], {"": {"-": "\ud800"}}])
def test_any_json_value_can_be_the_state(state):
    events = [snapshot({"a": 1}), snapshot(state), delta(op("remove", "/x/y")), delta("junk")]
    shown = overview(Selection(inspected(events)))
    assert shown["marks"] == [3, 4]
    assert struck(shown["scene"], 3) == ["delta"]


def test_a_trace_with_no_steps_still_shows():
    shown = overview(Selection(inspected([{"type": "TEXT_MESSAGE_START"}])))
    assert (shown["facts"], len(shown["scene"]["frames"])) == ("AG-UI, 0 steps, 0 authors", 1)


def test_trace_text_stays_text():
    odd = '<img src="x">\u202e\x00'
    shown = overview(Selection(inspected([event(odd + n, {odd: odd + n}, f"f.{n}") for n in "ab"])))
    parts = [shown["scene"][part] for part in ("banner", "picture", "details")]
    for markup in [*parts, shown["findings"]["markup"]]:
        assert at(markup, 2).find(".//img") is None
        assert "<img" in "".join(at(markup, 2).itertext())
        assert "\u202e" not in markup
