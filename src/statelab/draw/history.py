"""What became of each read and each write of a run, worked out from its steps alone."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from statelab.core.differences import same
from statelab.core.jsontext import Json
from statelab.core.timeline import Step
from statelab.core.values import ABSENT
from statelab.draw.timing import Span, stretches


def with_writes(steps: Sequence[Step]) -> list[Step]:
    """Fill in each step's writes. A step that names no key wrote the entries that it changed."""
    filled = list(steps)
    for before, step in pairwise(steps):
        if not step.touches.keys:
            wrote = [key for key in before.snapshot | step.snapshot if differs(key, before, step)]
            filled[step.number] = step._replace(touches=step.touches._replace(wrote=wrote))
    return filled


def differs(key: str, one: Step, other: Step) -> bool:
    return not same(value_at(one.snapshot, key), value_at(other.snapshot, key))


def value_at(value: Json, key: str) -> Json:
    if isinstance(value, list | tuple):
        value = {str(index): item for index, item in enumerate(value)}
    if not isinstance(value, dict):
        return ABSENT
    if key in value:
        return value[key]
    first, _, rest = key.partition("/")
    return value_at(value.get(first), rest)


def is_within(key: str, entry: str) -> bool:
    return f"{key}/".startswith(f"{entry}/")


def victim_of(actor: str) -> str | None:
    """The actor that this actor crashes, if its name says that it is a crash."""
    return actor.removesuffix("-crash") if actor.endswith("-crash") else None


def uses_of(read: Step, steps: Sequence[Step]) -> Iterator[tuple[int, int | None]]:
    """For each key that a step read: the step that used it, and the one that made it stale.

    The use is the actor's next write of that key, or else its next write or message of any kind.
    """
    if _outputs(read):
        return  # The actor used the value in the same step.
    for key in read.touches.read:
        uses = []
        for step in steps[read.number + 1 :]:
            if victim_of(step.actor) == read.actor:
                break  # The actor has forgotten what it read.
            if step.actor == read.actor:
                uses += [step] if _outputs(step) else []
                if key in step.touches.read or key in _outputs(step):
                    break
        if uses:
            end = (uses[-1] if key in _outputs(uses[-1]) else uses[0]).number
            stale = (step.number for step in steps[read.number : end] if differs(key, read, step))
            yield end, next(stale, None)


def _outputs(step: Step) -> list[str]:
    return [*step.touches.wrote, *step.touches.refused, *step.touches.sent]


def lost_writes(key: str, steps: Sequence[Step]) -> Iterator[tuple[int, list[Span]]]:
    """Each write to a key that is ever lost, and when.

    A write that erases n others builds on the value of n writes ago. That can bring a lost write
    back, if the old value included it.
    """
    includes: list[set[int]] = [set()]  # The writes that each value of the key includes.
    written: set[int] = set()
    lost = []
    for step in steps:
        kept = includes[max(len(includes) - 1 - step.touches.erased.get(key, 0), 0)]
        if key in step.touches.wrote:
            written.add(step.number)
            includes.append(kept | {step.number})
        else:
            includes[-1] = includes[-1] & kept
        lost.append(written - includes[-1])
    for number in sorted(set().union(*lost)):
        yield number, [span for span, gone in stretches(number in each for each in lost) if gone]
