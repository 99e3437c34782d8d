"""Each figure in the lab's texts, in the order of the text, computed from the model."""

from operator import itemgetter

from statelab.course.grading import solutions
from tests.course.built_in import (
    CHALLENGES,
    CONTENT,
    ends,
    every,
    explained_figures,
    figures,
    lesson_figures,
    run,
    share,
)

LOSSY = {"policy": "last_write_wins"}
around_the_crash = itemgetter("committed_value", "final_value")
value_and_revision = itemgetter("value", "revision")


def final(**params):
    return ends("counter", **params)["final_value"]


def snapshot(step, **params):
    played = run("counter", **params)
    return played.lab.snapshot(played.states[step])


def test_the_lesson():
    params = run("counter").lab.params
    usual, undone = ends("counter"), ends("counter", compensate=True)
    step = next(
        s.number for s in run("counter", **LOSSY).steps if s.actor == "b" and s.action == "commit"
    )
    before, after = snapshot(step - 1, **LOSSY), snapshot(step, **LOSSY)
    assert lesson_figures("counter") == [
        *(params.delta_a, params.delta_b, usual["intended"]),
        *value_and_revision(snapshot(0)["store"]) * 2,
        # The lost update.
        *(final(**LOSSY), step, before["store"]["value"], before["drafts"]["b"]["value"]),
        *(after["store"]["value"], before["store"]["value"] + params.delta_b),
        *share("counter", "updates_lost", **LOSSY),
        # The two cures.
        *(final(retry=False), final(), usual["conflicts"]),
        *(params.delta_b, final(policy="atomic_increment")),
        # The crash.
        *(params.checkpoint_every, *value_and_revision(snapshot(-1)["checkpoint"]), final()),
        *around_the_crash(ends("counter", **LOSSY)),
        *around_the_crash(ends("counter", replay=False)),
        *around_the_crash(ends("counter", replay=False, checkpoint_every=5)),
        # Compensation.
        *(final(), undone["final_value"], usual["final_revision"], undone["final_revision"]),
        # The listings.
        *(final(**LOSSY), final(retry=False), final()),
    ]


def test_the_summary():
    assert figures(CONTENT["counter"].summary) == [ends("counter")["intended"], final(**LOSSY)]


def test_the_explanations():
    def start(name):
        challenge, lab = CHALLENGES[f"counter/{name}"]
        return challenge.start(lab)

    def solution(name):
        return next(solutions(*CHALLENGES[f"counter/{name}"]))

    three = start("three-writers")
    stored = [three.lab.snapshot(state)["store"]["value"] for state in three.states]
    intended, kept = itemgetter("intended", "final_value")(three.outcome.metrics)
    lossy = every("counter", **LOSSY)
    lowest = min(ending.metrics["final_value"] for ending in lossy.outcomes)
    as_low = sum(e.schedules for e in lossy.outcomes if e.metrics["final_value"] == lowest)
    starved = ends("counter", solution("starve-a-worker"), rounds=3)
    commits = starved["final_revision"]
    assert explained_figures("counter") == {
        "three-writers": [*dict.fromkeys(stored), intended - kept, intended],
        "end-at-two": [lowest, ends("counter")["intended"], as_low, lossy.schedules],
        "after-the-crash": [*around_the_crash(start("after-the-crash").outcome.metrics)],
        "no-log": [solution("no-log")["checkpoint_every"]],
        "starve-a-worker": [commits + starved["conflicts"], commits],
    }
