import jsonpatch
import pytest
from hypothesis import given

from statelab import StatelabError
from statelab.authoring.catalog import BUILT_IN
from statelab.core.explorer import explore
from statelab.core.runner import play, set_up
from tests.strategies import runs

STRATEGIES = ("last_writer_wins", "ownership", "rebase")
AGENTS_TITLE, PERSONS_TITLE = "Lisbon by tram and sail", "Our anniversary trip"
AGENTS_NOTE, PERSONS_NOTE = "Departs 18:30 from Doca", "Bring jackets"
BOTH_NOTES = f"{PERSONS_NOTE} · {AGENTS_NOTE}"
TITLE, SAIL_NOTE, TRAM_NOTE = "/title", "/activities/1/note", "/activities/0/note"


def trip(strategy="last_writer_wins", *moves):
    edits = [dict(zip(("after", "action", "path", "value"), m, strict=False)) for m in moves]
    return set_up(BUILT_IN.lab("trip"), {"strategy": strategy, "edits": edits})


def initials(run):
    return "".join(actor[0] for actor in run.schedule)


def end(run):
    return run.lab.snapshot(run.states[-1])


@pytest.mark.parametrize(
    ("strategy", "metrics", "losing"),
    [
        ("last_writer_wins", (2, 0, 0, 0, AGENTS_TITLE, AGENTS_NOTE), 138),
        ("ownership", (0, 2, 0, 0, PERSONS_TITLE, PERSONS_NOTE), 0),
        ("rebase", (0, 0, 2, 1, PERSONS_TITLE, BOTH_NOTES), 109),
    ],
)
def test_results(strategy, metrics, losing):
    names = ("edits_lost", "writes_held", "writes_rejected", "conflicts", "title", "sail_note")
    run, found = play(trip(strategy)), explore(trip(strategy))
    verdict = "edits_lost" if metrics[0] else "all_kept"
    assert run.outcome == (verdict, dict(zip(names, metrics, strict=True)))
    assert initials(run) == "aaaapaapaapa"
    assert (found.schedules, found.verdicts.get("edits_lost", 0)) == (165, losing)


def test_a_prefix_is_completed_by_the_scripts_actor_for_each_step():
    assert initials(play(trip(), ["agent", "person"])) == "apaapaapaaaa"
    assert initials(play(trip(), ["agent"] * 6)) == "aaaaaaapaapp"


def test_nobody_moves_before_the_snapshot():
    assert trip().snapshot(trip().initial())["plan"] == {}
    with pytest.raises(StatelabError, match="Only agent can"):
        play(trip(), ["person"])


def test_rebase_loses_a_title_that_was_typed_before_the_draft():
    metrics = play(trip("rebase"), ["agent", "person"]).outcome.metrics
    assert (metrics["edits_lost"], metrics["title"]) == (1, AGENTS_TITLE)


def test_a_rebased_note_is_a_second_row_of_the_same_step():
    rejected, rebased = play(trip("rebase")).states[9].rows
    assert (rejected.result, rebased.result) == ("rejected", "rebased")
    assert rejected.operations[0] == {"op": "test", "path": SAIL_NOTE, "value": ""}
    assert rebased.operations[-1] == {"op": "replace", "path": SAIL_NOTE, "value": BOTH_NOTES}


def test_the_readers_moves_come_when_due_and_in_list_order():
    moves = (12, "set", TITLE, "Third"), (2, "set", TITLE, "First"), (2, "set", TITLE, "Second")
    run = play(trip("last_writer_wins", *moves))
    assert initials(run) == "aayyaapaapaapay"
    titles = [run.after(step).plan.get(TITLE) for step in run.steps if step.actor == "you"]
    assert titles == ["First", "Second", "Third"]
    with pytest.raises(StatelabError, match="Only you can"):
        play(run.lab, ["agent"] * 3)


@pytest.mark.parametrize(
    ("move", "lost"),
    [
        pytest.param((2, "set", TRAM_NOTE, "Mine"), 3, id="while the patch is in flight"),
        pytest.param((1, "set", TRAM_NOTE, "Mine"), 2, id="a note planned from that value"),
        pytest.param((3, "set", TRAM_NOTE, "Mine"), 2, id="after the patch"),
        pytest.param((5, "set", TITLE, AGENTS_TITLE), 1, id="an equal value"),
        pytest.param((4, "set", TITLE, "Mine"), 2, id="overwritten by the person"),
    ],
)
def test_what_counts_as_a_lost_edit(move, lost):
    assert play(trip("last_writer_wins", move)).outcome.metrics["edits_lost"] == lost


def test_the_dinner_can_be_edited_only_once_it_exists():
    path = "/activities/2/time"
    assert play(trip("rebase", (11, "set", path, "22:00"))).states[-1].plan.get(path) == "21:00"
    assert play(trip("rebase", (12, "set", path, "22:00"))).states[-1].plan.get(path) == "22:00"


def test_accepting_plans_from_the_current_value_and_a_later_set_leaves_it_pending():
    run = play(trip("ownership", (10, "set", SAIL_NOTE, "Hats"), (11, "accept", SAIL_NOTE)))
    assert run.outcome.metrics["sail_note"] == f"Hats · {AGENTS_NOTE}"
    assert [pending["path"] for pending in end(run)["pending"]] == [TITLE]


@pytest.mark.parametrize("strategy", ["ownership", "rebase"])
@pytest.mark.parametrize(
    ("action", "title"), [("accept", AGENTS_TITLE), ("dismiss", PERSONS_TITLE)]
)
def test_settling_clears_what_was_pending_and_no_total_falls(strategy, action, title):
    run = play(trip(strategy, (6, action, TITLE)))
    assert run.outcome.metrics == {**play(trip(strategy)).outcome.metrics, "title": title}
    assert TITLE not in [pending["path"] for pending in end(run)["pending"]]


@pytest.mark.parametrize("action", ["accept", "dismiss"])
def test_with_nothing_to_settle_a_move_is_logged_and_changes_nothing(action):
    run = play(trip("last_writer_wins", (6, action, TITLE)))
    assert [row.result for row in run.states[7].rows] == ["ignored"]
    assert end(run) == end(play(trip()))


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([(0, "set", TITLE, "x")], "after"),
        ([(13, "set", TITLE, "x")], "after"),
        ([(1, "set", "/titel", "x")], "Did you mean /title"),
        ([(1, "set", TITLE, "x" * 501)], "up to 500 characters"),
        ([(1, "set", "/budget", "lots")], "whole number"),
        ([(1, "dismiss", TITLE)] * 201, "up to 200 edits"),
    ],
)
def test_a_bad_move_is_refused(moves, message):
    with pytest.raises(StatelabError, match=message):
        trip("rebase", *moves)


@given(runs("trip", strategy="ownership"))
def test_ownership_never_loses_an_edit(run):
    assert run.outcome.verdict == "all_kept"
    for step in run.steps:
        if step.actor == "agent":
            for path in run.before(step).edited:
                assert run.after(step).plan.get(path) == run.before(step).plan.get(path)


@given(runs("trip", strategy="rebase"))
def test_rebase_can_lose_only_the_title(run):
    assert {row.path for state in run.states for row in state.rows if row.lost} <= {TITLE}


@given(runs("trip"))
def test_the_applied_patches_alone_rebuild_the_plan(run):
    plan = {}
    for state in run.states:
        for row in state.rows:
            if row.result in ("applied", "rebased"):
                plan = jsonpatch.apply_patch(plan, row.operations)
        assert plan == state.plan.document
    assert len(plan["activities"]) == 3


@given(runs("trip"))
def test_one_history_folds_under_every_strategy_and_totals_never_fall(run):
    for strategy in STRATEGIES:
        lab = type(run.lab)(run.lab.params.model_copy(update={"strategy": strategy}))
        twin = play(lab, run.schedule)
        assert twin.schedule == run.schedule
        for step in twin.steps:
            assert all(
                run.after(step).totals[name] >= n for name, n in run.before(step).totals.items()
            )
