"""Line two runs up by actor and action, so that a retry in one does not shift the other.

This is a longest common subsequence that pairs each step as early as it can: a refused commit
stands beside the other run's commit, and the retry stands alone. difflib takes the longest block
first, which pairs one round of a run with another round of the other.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from statelab.core.differences import differences
from statelab.core.values import preview
from statelab.replays.format import Replay


class Row(NamedTuple):
    """A step of the baseline beside a step of the other run, or one of them alone."""

    actor: str
    action: str
    baseline: int | None
    other: int | None


class _Move(NamedTuple):
    kind: tuple[str, str]
    #: Whether a neighbouring step is of the same kind.
    repeated: bool
    #: What the step changed. This decides which of several similar moves is paired.
    effect: Hashable


def align(baseline: Replay, other: Replay, shared: int) -> list[Row]:
    """Every step of both runs, once and in order. The first `shared` steps are known to match."""
    opening = [Row(s.actor, s.action, n, n) for n, s in enumerate(baseline.steps[:shared], 1)]
    return [*opening, *_pair(_moves(baseline)[shared:], _moves(other)[shared:], shared + 1)]


def _moves(replay: Replay) -> list[_Move]:
    kinds = [(step.actor, step.action) for step in replay.steps]
    states = [replay.initial, *(step.state for step in replay.steps)]

    def effect(index: int) -> Hashable:
        changes = differences(states[index], states[index + 1])
        return hash(frozenset((change.field, preview(change.right)) for change in changes))

    return [
        _Move(kind, kinds[max(n - 1, 0) : n + 2].count(kind) > 1, effect(n))
        for n, kind in enumerate(kinds)
    ]


def _pair(left: Sequence[_Move], right: Sequence[_Move], first: int) -> Iterator[Row]:
    def worth(one: _Move, other: _Move) -> int:
        """The score of a pair. One more pair outweighs any number of better pairs."""
        better = (one.repeated or other.repeated) and one.effect == other.effect
        return len(left) + 1 + better

    # best[i][j] is the most that pairs from left[i:] and right[j:] are worth.
    best = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        one, here, below, score = left[i], best[i], best[i + 1], 0
        for j in reversed(range(len(right))):
            if below[j] > score:
                score = below[j]
            if one.kind == right[j].kind:
                score = max(score, below[j + 1] + worth(one, right[j]))
            here[j] = score

    i = j = 0
    while i < len(left) or j < len(right):
        alike = i < len(left) and j < len(right) and left[i].kind == right[j].kind
        if alike and best[i][j] == best[i + 1][j + 1] + worth(left[i], right[j]):
            yield Row(*left[i].kind, first + i, first + j)
            i, j = i + 1, j + 1
        elif i < len(left) and best[i][j] == best[i + 1][j]:
            yield Row(*left[i].kind, first + i, None)
            i += 1
        else:
            yield Row(*right[j].kind, None, first + j)
            j += 1
