"""Try a lab under many settings and schedules, and hold it to the rules in statelab.core.lab."""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import fields
from functools import partial
from typing import Any, NamedTuple

from statelab.authoring.mistakes import mistake_at, reporting_mistakes
from statelab.core.errors import ModelError, StatelabError, quote, suggest
from statelab.core.lab import AnyLab, Harm, Move
from statelab.core.params import settings_of
from statelab.core.parsing import spell_changes
from statelab.core.runner import MAX_STEPS, play, set_up
from statelab.core.words import listing, shorten
from statelab.draw.history import is_within
from statelab.draw.items import items_over_time
from statelab.programs.lab import Program

#: How many states are examined in total. All choices of settings share this number.
BUDGET = 6000

Schedule = tuple[str, ...]


class Observation(NamedTuple):
    """What a lab's method returned for one state. Every Python must get the same value."""

    #: The settings and the schedule, as `statelab run` takes them.
    where: str
    method: str
    value: str


def variations(lab: type[AnyLab]) -> Iterator[Mapping[str, object]]:
    """Settings to try: the defaults, then each choice, switch value and end of a range in turn."""
    yield {}
    for name, setting in settings_of(lab.parameters).items():
        values = (True, False) if setting.kind == "switch" else (setting.low, setting.high)
        yield from ({name: value} for value in setting.choices or values if value is not None)


def walk(
    lab: type[AnyLab], settings: Iterable[Mapping[str, object]], budget: int = BUDGET
) -> list[Observation]:
    """Raise a ModelError at the first broken rule."""
    allowed = {one.params.model_dump_json(): one for one in _set_up_each(lab, settings)}.values()
    walks = [_Walk(one) for one in allowed]
    for done, one in enumerate(walks):
        with reporting_mistakes():
            budget -= one.take(budget // (len(walks) - done))
    return [answer for one in walks for answer in one.answers]


def _set_up_each(lab: type[AnyLab], settings: Iterable[Mapping[str, object]]) -> Iterator[AnyLab]:
    for params in settings:
        try:
            with reporting_mistakes():
                one = set_up(lab, params)
                for setting in settings_of(lab.parameters).values():
                    setting.why_idle(one.params)
        except ModelError:
            raise
        except StatelabError as refusal:
            if not params:
                raise mistake_at(lab, "__init__", f"The defaults are refused: {refusal}") from None
        else:
            yield one


def _just_one(pick: Callable[..., str], actor: str, enabled: list[str]) -> list[str]:
    """Pick one enabled actor.

    `max` picks `actor` whenever it can move, and `min` picks it only when nobody else can.
    """
    return enabled and [pick(enabled, key=actor.__eq__)]


class _Walk:
    """The check of one lab under one choice of settings."""

    def __init__(self, lab: AnyLab) -> None:
        self.lab = lab
        self.answers: list[Observation] = []
        self._schedule: Schedule = ()
        self._moves: dict[Hashable, dict[str, Hashable]] = {}
        self._futures: dict[Hashable, object] = {}
        self._command = [lab.id, *(f"{k}={v}" for k, v in spell_changes(lab.params).items())]

    def take(self, budget: int) -> int:
        """Examine about `budget` states, and return the number that were examined."""
        try:
            start = self._ask("initial")
            # A lab that is too large to search is most likely to loop when one actor always moves
            # first, or always last.
            for actor in self.lab.actors:
                for pick in (min, max):
                    self._search(start, partial(_just_one, pick, actor))
            self._search(start, lambda actors: actors if len(self._moves) < budget else [])
            self._check_things()
        except StatelabError as error:
            raise ModelError(f"{error} (Seen in: {self._where()})") from None
        return len(self._moves)

    def _search(self, start: Hashable, follow: Callable[[list[str]], list[str]]) -> None:
        """Search depth first, which quickly finds a run that repeats a state or never ends."""
        seen: set[Hashable] = set()
        path: dict[Hashable, None] = {}
        waiting: list[tuple[Hashable, Schedule]] = [(start, ())]
        while waiting:
            state, self._schedule = waiting.pop()
            while len(path) > len(self._schedule):
                path.popitem()
            if state in path:
                raise self._endless("comes back to a state that it has been in")
            # A program's state holds its schedule, so no two would be equal.
            known = self._ask("identity", state) if isinstance(self.lab, Program) else state
            if known in seen:
                continue
            seen.add(known)
            path[state] = None
            moves = self._examine(state)
            if moves and len(self._schedule) == MAX_STEPS:
                raise self._endless(f"is still going after {MAX_STEPS:,} steps")
            actors = follow(list(moves))
            waiting += [(moves[actor], (*self._schedule, actor)) for actor in reversed(actors)]

    def _examine(self, state: Hashable) -> dict[str, Hashable]:
        """Ask all that can be asked about a state, and give the state after each move."""
        if state not in self._moves:
            self._note("snapshot", self._ask("snapshot", state))
            enabled = self._note("enabled", self._ask("enabled", state))
            moves = {actor: self._ask("step", state, actor) for actor in enabled}
            for actor, after in moves.items():
                move = self._note("describe", self._ask("describe", state, actor, after))
                self._check_keys("describe", move.touches.keys, state, after)
            outcome = None
            if enabled:
                self._check_choice(self._ask("choose", state, enabled), enabled)
            else:
                outcome = self._note("outcome", self._ask("outcome", state))
                self._note("faults", self._ask("faults", outcome))
            self._check_identity(state, (sorted(enabled), outcome))
            self._moves[state] = moves
        return self._moves[state]

    def _check_keys(self, method: str, keys: Sequence[str], *states: Hashable) -> None:
        entries = [entry for state in states if keys for entry in self.lab.snapshot(state)]
        for key in keys:
            if not any(is_within(key, entry) for entry in entries):
                hint = suggest(key, dict.fromkeys(entries))
                raise self._mistake(
                    method, f"names {quote(key)}, which is not in the snapshot. {hint}"
                )

    def _check_things(self) -> None:
        """Check that the keys of `lab.things()` exist, and that they work on the default run."""
        if things := self.lab.things():
            self._schedule = ()
            self._check_keys("things", [key for t in things for key in t.labels], *self._moves)
            items_over_time(play(self.lab).timeline())

    def _check_choice(self, actor: str, enabled: Sequence[str]) -> None:
        if self._note("choose", actor) not in enabled:
            raise self._mistake(
                "choose", f"gave {quote(actor)}, when only {listing(enabled)} could move."
            )

    def _check_identity(self, state: Hashable, future: object) -> None:
        if self._futures.setdefault(self._ask("identity", state), future) != future:
            raise self._mistake(
                "identity",
                "is equal for two states that differ in who may move, or in their outcome. "
                "Keep in it all that decides those.",
            )

    def _ask(self, method: str, *arguments: object) -> Any:
        call, kept = getattr(self.lab, method), repr(arguments)
        answer = call(*arguments)
        if repr(arguments) != kept:
            raise self._mistake(
                method, "changed what it was given. Make a new state, as with state._replace(…)."
            )
        if method in ("initial", "step") and deepcopy(answer) != answer:
            raise self._mistake(
                method,
                "returned a state with a part that equals no copy of itself. "
                "Make each part a plain value, a tuple, a NamedTuple or a frozen dataclass.",
            )
        again = call(*arguments)
        if method in ("initial", "step") and isinstance(self.lab, Program):
            # A state of a program that is executed afresh equals only itself.
            again = answer if self.lab.identity(again) == self.lab.identity(answer) else again
        if again != answer:
            raise self._mistake(
                method,
                "gave two answers to one question. It may depend only on self.params and its "
                "arguments: not on chance, the clock, or anything that it keeps between calls.",
            )
        return answer

    def _note(self, method: str, value: Any) -> Any:
        text = json.dumps(value, ensure_ascii=False, default=_without_touches)
        self.answers.append(Observation(self._where(), method, text))
        return value

    def _where(self) -> str:
        schedule = ["--schedule", shorten(",".join(self._schedule), 120)] if self._schedule else []
        return " ".join([*self._command, *schedule])

    def _endless(self, sign: str) -> ModelError:
        return self._mistake(
            "enabled",
            f"lets a run go on for ever: it {sign}. Every schedule must reach a state where no "
            "actor is enabled, so do not enable one who can only wait, and limit retries.",
        )

    def _mistake(self, method: str, text: str) -> ModelError:
        return mistake_at(type(self.lab), method, f"{method} {text}")


def _without_touches(value: Move | Harm) -> list[object]:
    """The fields that a replay or a verdict shows."""
    return [getattr(value, field.name) for field in fields(value) if not field.kw_only]
