"""Every figure in the lessons, written again from the models."""

import re

import pytest

from statelab.authoring.catalog import LABS_FOLDER
from statelab.course.grading import solutions
from tests.course.built_in import CHALLENGES, CONTENT, ends, every, run, share

LWW = {"policy": "last_write_wins"}


def researchers():
    def reported(**params):
        return len(ends("researchers", **params)["report"])

    found = ends("researchers")["found"]
    doubled = reported(write="append", execution="sequential", merge="reducer")
    return [
        f"It holds {reported()} of the {found}.",
        f"reports {reported(first='b')} of the {found}.",
        f"still holds {reported(write='append')}, because both",
        f"{share('researchers', 'findings_lost', ' of the ', write='append')} possible schedules",
        f"the other {every('researchers', write='append').verdicts['all_kept']} pass",
        f"still holds {reported(execution='sequential')}, because B",
        f"reports {doubled} items for {found} findings",
    ]


def counter():
    def final(**params):
        return ends("counter", **params)["final_value"]

    def row(**params):
        return "| {committed_value} | {final_value} |".format(**ends("counter", **params))

    usual, undone, played = ends("counter"), ends("counter", compensate=True), run("counter", **LWW)
    p = played.lab.params
    opening, before, after = (played.lab.snapshot(played.states[step]) for step in (0, 3, 4))
    held, stored = before["store"]["value"], after["store"]["value"]
    recovery = run("counter")
    assert [step.action for step in recovery.steps].count("replay") == 1
    return [
        f"A adds {p.delta_a} twice and B adds {p.delta_b} twice, so it should end at "
        f"{usual['intended']}.",
        "starts at value {value}, revision {revision}, which the diagram shortens to "
        "`{value} @ {revision}`".format(**opening["store"]),
        f"It ends at {final(**LWW)}. Look at step 4: the store holds A's {held}, but B's draft "
        f"still says {before['drafts']['b']['value']}, so B stores {stored} instead of "
        f"{held + p.delta_b}.",
        f"{share('counter', 'updates_lost', ' of the ', **LWW)} possible schedules",
        f"gives up, the counter ends at {final(retry=False)}.",
        f"it ends at {final()}, after {usual['conflicts']} conflicts",
        f'says "add {p.delta_b}"',
        f"It ends at {final(policy='atomic_increment')} with no conflicts",
        f"every {p.checkpoint_every} commits",
        "holds value {value} at revision {revision}".format(
            **recovery.lab.snapshot(recovery.states[-1])["checkpoint"]
        ),
        f"the counter is {final()} again",
        f"A lost update {row(**LWW)}",
        f"No replay {row(replay=False)}",
        f"no checkpoint yet {row(replay=False, checkpoint_every=5)}",
        f"from {final()} back to {undone['final_value']}, while the revision goes forward from "
        f"{usual['final_revision']} to {undone['final_revision']}.",
        f"last-write-wins does, and the counter ends at {final(**LWW)}:",
        f"Without it the counter ends at {final(retry=False)}, and with it at {final()}:",
    ]


def trip():
    played, rebased = run("trip"), ends("trip", strategy="rebase")
    title, note = (
        s.number for s in played.steps if played.after(s).edits_lost > played.before(s).edits_lost
    )
    rows = {"Last writer wins": "last_writer_wins", "Rebase": "rebase", "Ownership": "ownership"}
    return [
        f"They lose {ends('trip')['edits_lost']}: the title at step {title} and the sail's note at "
        f"step {note}.",
        f"{rebased['writes_rejected']} patches are rejected",
        f'writes "{rebased["sail_note"]}"',
        *(f"{row} | {share('trip', 'edits_lost', strategy=s)} |" for row, s in rows.items()),
        f"it holds {ends('trip', strategy='ownership')['writes_held']} writes",
    ]


@pytest.mark.parametrize("figures", [researchers, counter, trip])
def test_a_lesson_states_the_models_figures_and_no_others(figures):
    source = (LABS_FOLDER / figures.__name__ / "lesson.md").read_text("utf-8")
    unlinked = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", re.sub(r"(?s)```.*?```", "", source))
    prose = " ".join(unlinked.split())
    for phrase in figures():
        assert phrase in prose
        prose = prose.replace(phrase, "")
    assert re.findall(r".{0,20}(?<!/)\d.{0,20}", prose) == []


def test_the_counters_card_states_its_opening_run():
    ended = ends("counter", **LWW)
    assert "add {intended} to a counter, and it ends at {final_value}.".format(**ended) in (
        CONTENT["counter"].summary
    )


def test_explanations_state_the_models_figures():
    def ended(key):
        challenge, lab = CHALLENGES[key]
        return challenge.start(lab).outcome.metrics

    at_two = sum(
        e.schedules for e in every("counter", **LWW).outcomes if e.metrics["final_value"] == 2
    )
    contended = run("counter", next(solutions(*CHALLENGES["counter/starve-a-worker"])), rounds=3)
    commits = contended.outcome.metrics["final_revision"]
    attempts = commits + contended.outcome.metrics["conflicts"]
    three = ended("counter/three-writers")
    phrases = {
        "researchers/get-lucky": share("researchers", "all_kept", " of the ", write="append"),
        "counter/three-writers": f"{three['intended'] - three['final_value']} of the intended "
        f"{three['intended']}",
        "counter/end-at-two": f"{at_two} of the {every('counter', **LWW).schedules} schedules",
        "counter/after-the-crash": "reached {committed_value}, but the last checkpoint was saved "
        "at the fourth commit, with value {final_value}.".format(
            **ended("counter/after-the-crash")
        ),
        "counter/starve-a-worker": f"{attempts} attempts to make {commits} commits",
        "trip/lose-nothing": share("trip", "edits_lost", " of the "),
        "trip/never-lose": share("trip", "edits_lost", " of the ", strategy="rebase"),
    }
    for key, phrase in phrases.items():
        assert phrase in CHALLENGES[key][0].explanation
