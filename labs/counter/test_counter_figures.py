"""Each figure in the lab's texts, in the order of the text, computed from the model."""

from operator import itemgetter

from statelab.course.grading import solutions
from tests.course.built_in import (
    CHALLENGES,
    asked_figures,
    ends,
    every,
    explained_figures,
    lesson_figures,
    run,
    share,
)

LOSSY = {"policy": "last_write_wins"}
ATOMIC = {"policy": "atomic_increment"}
around_the_crash = itemgetter("committed_value", "final_value")


def final(**params):
    return ends("counter", **params)["final_value"]


def test_the_lesson():
    params = run("counter").lab.params
    deltas = params.delta_a, params.delta_b
    usual, undone = ends("counter"), ends("counter", compensate=True)
    assert lesson_figures("counter") == [
        # The lost update.
        *(final(**LOSSY), usual["intended"]),
        *(*share("counter", "updates_lost", **LOSSY), share("counter", "all_kept", **LOSSY)[0]),
        # The two fixes.
        *(params.delta_b, final(retry=False, rounds=1)),
        # The crash.
        *(params.checkpoint_every, final(replay=False, **ATOMIC)),
        # Compensation.
        *(final(), undone["final_value"], usual["final_revision"], undone["final_revision"]),
        # The listings.
        *(final(**LOSSY), final(retry=False), final()),
    ]
    assert list(every("counter").verdicts) == ["all_kept"]
    assert list(every("counter", **ATOMIC).verdicts) == ["all_kept"]
    reached = ends("counter", replay=False, **ATOMIC)["committed_value"]
    assert asked_figures("counter") == [*deltas, usual["intended"], *deltas, reached]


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
