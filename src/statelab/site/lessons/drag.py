"""A figure whose slider moves one actor's start, or changes the length of one step."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.lab import AnyLab
from statelab.core.runner import Run
from statelab.site.lessons.data import SliderPosition, TimeBar
from statelab.site.lessons.fence import FigureOptions
from statelab.site.lessons.timed import Durations, TimedRun, TimedStep, play_timed

_MOST_INTERVALS = 50


class Slider:
    """Every position of a figure's slider, under each choice of its controls."""

    def __init__(self, labs: Sequence[AnyLab], options: FigureOptions, dragged: str) -> None:
        self.dragged = dragged
        given = self._given = Durations(options.seconds, options.starts)
        plain = [play_timed(lab, given) for lab in labs]
        waits = [wait for timed in plain for wait in timed.waits]
        # A task of an asyncio program may be in no list of the lab's actors.
        self._actors = dict.fromkeys([*labs[0].actors, *(wait.actor for wait in waits)])
        self._is_start = dragged in self._actors
        self.actor, self.action = (dragged, "") if self._is_start else self._split(dragged)
        opening = (
            given.starts.get(dragged, 0) if self._is_start else given.of(self.actor, self.action)
        )
        low, high = options.range or (0, max(opening, 1, *(wait.end for wait in waits)))
        if not low <= opening <= high:
            raise StatelabError(
                f"range: The figure opens with {dragged} at {opening:g}, outside this range. "
                f"Widen it, or set {dragged} in {'starts' if self._is_start else 'seconds'}."
            )
        self.values = _values(low, high, opening)
        #: The place of the value that the figure opens with.
        self.opening = self.values.index(round(opening, 6))
        #: For each lab, the run at each value.
        self.timed = [[play_timed(lab, self._with(v)) for v in self.values] for lab in labs]
        waits = [wait for runs in self.timed for timed in runs for wait in timed.waits]
        self._check_names(waits)
        handles = (self._offset(runs) + high for runs in self.timed)
        self._length = max(*handles, *(wait.end for wait in waits))

    def label(self, name: str, words: Callable[[str], str]) -> str:
        """What stands before the value, unless the author has written a label."""
        return f"{name} starts at" if self._is_start else f"{name}: “{words(self.action)}” takes"

    def positions(
        self,
        variant: int,
        number_of: Callable[[Run[Any]], int],
        label: Callable[[Run[Any], TimedStep], str],
    ) -> list[SliderPosition]:
        """`number_of` lists a run among the figure's runs. `label` gives the words on a bar."""
        runs = self.timed[variant]
        offset = self._offset(runs)
        return [
            {
                "run": number_of(run),
                "text": f"{value:g} s",
                "spoken": f"{value:g} s: {run.lab.verdicts[run.outcome.verdict].label}",
                "handle": round((offset + value) / self._length, 4),
                "bars": [time_bar(w, self._length, label(run, w), self._moves(w)) for w in waits],
            }
            for value, (run, waits) in zip(self.values, runs, strict=True)
        ]

    def _split(self, dragged: str) -> tuple[str, str]:
        """Split "actor.action" into its parts. An actor's name may hold a dot."""
        actor = max((a for a in self._actors if dragged.startswith(f"{a}.")), key=len, default="")
        if not actor:
            raise StatelabError(
                f'drag: There is no actor in {quote(dragged)}. Write "actor" or "actor.action". '
                f"{suggest(dragged.partition('.')[0], self._actors)}"
            )
        return actor, dragged.removeprefix(f"{actor}.")

    def _with(self, value: float) -> Durations:
        seconds, starts = self._given
        if self._is_start:
            return Durations(seconds, {**starts, self.dragged: value})
        return Durations({**seconds, self.dragged: value}, starts)

    def _moves(self, wait: TimedStep) -> bool:
        return wait.actor == self.actor and (self._is_start or wait.action == self.action)

    def _offset(self, runs: Iterable[TimedRun]) -> float:
        """The time from which the value is measured. The handle is at the dragged step's end."""
        starts = (wait.start for timed in runs for wait in timed.waits if self._moves(wait))
        return 0 if self._is_start else next(starts, 0)

    def _check_names(self, waits: Sequence[TimedStep]) -> None:
        actors = dict.fromkeys(wait.actor for wait in waits)
        steps = dict.fromkeys(f"{wait.actor}.{wait.action}" for wait in waits)
        actions = dict.fromkeys(wait.action for wait in waits)
        for key, names, known, noun in (
            ("drag", [self.dragged], actors if self._is_start else steps, "actor or step"),
            ("seconds", self._given.seconds, actions | steps, "step"),
            ("starts", self._given.starts, actors, "actor"),
        ):
            for name in names:
                if name not in known:
                    problem = f"No run of this figure has the {noun} {quote(name)}."
                    raise StatelabError(f"{key}: {problem} {suggest(name, known)}")


def time_bar(wait: TimedStep, length: float, label: str, is_dragged: bool = False) -> TimeBar:
    return {
        "actor": wait.actor,
        "label": label,
        "start": round(wait.start / length, 4),
        "end": round(wait.end / length, 4),
        "step": wait.step,
        "isCut": wait.is_cut,
        "isDragged": is_dragged,
    }


def _values(low: float, high: float, opening: float) -> list[float]:
    """Round numbers, evenly spaced, with the opening value among them."""
    gaps = (digits * 10.0**power for power in range(-3, 7) for digits in (1, 2.5, 5))
    gap = next(gap for gap in gaps if (high - low) / gap <= _MOST_INTERVALS)
    below, above = (int(round(length / gap, 6)) for length in (opening - low, high - opening))
    return [round(opening + n * gap, 6) for n in range(-below, above + 1)]
