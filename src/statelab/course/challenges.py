"""The kinds of challenge, as lab.toml declares them. grading.py and code/ judge the answers."""

import json
import zlib
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import AnyLab
from statelab.core.params import Setting, settings_of
from statelab.core.runner import Run, play, set_up
from statelab.core.validation import explain
from statelab.course.code_source import ChallengeSource
from statelab.course.conditions import Bounds, Conditions, check_conditions, results, unmet
from statelab.course.tables import Id, Schedule, Table, Text

_WORDING = {"title", "level", "goal", "hints", "explanation", "shown", "revises"}


class _Challenge(Table):
    id: Id
    title: Text
    level: Literal["easy", "medium", "hard"] = "medium"
    goal: Text
    hints: tuple[Text, ...] = ()
    explanation: Text
    params: JsonObject = Field(default_factory=dict)
    #: The checksum of an earlier edition. Its solutions count until they have been checked against
    #: the present rules.
    revises: str = Field("", pattern=r"^([0-9a-f]{8})*$")

    @property
    def edition(self) -> str:
        """A checksum of the rules, followed by the edition that they revise, if any."""
        checksum = zlib.crc32(json.dumps(self._rules(), sort_keys=True).encode())
        return f"{checksum:08x}{self.revises}"

    @property
    def first_edition(self) -> str:
        """The oldest edition whose solutions still count. A SCORM package stores this one."""
        return self.edition[-8:]

    def _rules(self) -> JsonObject:
        return self.model_dump(mode="json", exclude=_WORDING)

    def start(self, lab: type[AnyLab]) -> Run[Any]:
        """The run that the learner is given."""
        return play(set_up(lab, self.params))


class Predict(_Challenge):
    """Say how a run will end."""

    kind: Literal["predict"]
    schedule: Schedule = ()
    #: What to predict: "verdict", or the name of a metric.
    ask: str
    choices: tuple[Json, ...] = ()
    #: How many steps the learner may watch first.
    shown: int = Field(0, ge=0)

    def start(self, lab: type[AnyLab]) -> Run[Any]:
        return play(set_up(lab, self.params), self.schedule)

    def check(self, lab: type[AnyLab]) -> None:
        run = self.start(lab)
        ended = results(run.outcome)
        if self.ask not in ended:
            raise StatelabError(f"ask cannot be {quote(self.ask)}. {suggest(self.ask, ended)}")
        if self.shown >= len(run.schedule):
            raise StatelabError(f"shown gives the end away. Keep it below {len(run.schedule)}.")
        truth = ended[self.ask]
        with at("choices"):
            for choice in self.choices:
                check_conditions({self.ask: choice}, ended, run.lab)
            is_open = not self.choices and (self.ask == "verdict" or type(truth) is int)
            if not is_open and truth not in self.choices:
                raise StatelabError(f"List some answers, with the right one, {quote(truth)}.")


class FindSchedule(_Challenge):
    """Choose who moves, so that the run ends as `target` says."""

    kind: Literal["schedule"]
    target: Conditions

    def check(self, lab: type[AnyLab]) -> None:
        run = self.start(lab)
        _check_target(self.target, run)
        if not unmet(self.target, results(run.outcome)):
            raise StatelabError("The default schedule meets the target. Ask for something else.")


class ChooseSettings(_Challenge):
    """Set the `free` settings, within `limits`, so that every schedule ends as `target` says."""

    kind: Literal["settings"]
    free: tuple[str, ...]
    limits: Conditions = Field(default_factory=dict)
    target: Conditions

    def check(self, lab: type[AnyLab]) -> None:
        run = self.start(lab)
        _check_target(self.target, run)
        settings = settings_of(lab.parameters).values()
        simple = [setting.name for setting in settings if _has_few_values(setting)]
        if not self.free:
            raise StatelabError("free is empty. List the settings that the learner may change.")
        for name in self.free:
            if name not in simple:
                raise StatelabError(f"free cannot hold {quote(name)}. {suggest(name, simple)}")
        with at("limits"):
            free = run.lab.params.model_dump(mode="json", include=set(self.free))
            check_conditions(self.limits, free, run.lab)


class MendCode(_Challenge):
    """Rewrite the starter, so that its program passes every trial under every schedule."""

    kind: Literal["code"]
    #: For each trial's title, the values that it gives to the program's top-level names.
    trials: dict[Text, JsonObject]
    #: Keys that only the fixed code may touch.
    private: tuple[str, ...] = ()
    forbid: tuple[Literal["get", "read", "put", "update", "wait", "send", "lock"], ...] = ()
    #: Whether some schedule must have two actors in slow work at once.
    overlap: bool = False
    #: The titles of the trials in which even a right answer cannot overlap.
    overlap_except: tuple[Text, ...] = ()
    #: How often each actor that runs the answer does slow work.
    thinks: int | Bounds | None = None
    #: The program, which is read from challenges/ID.py.
    program: ChallengeSource = ChallengeSource()

    @property
    def settings(self) -> set[str]:
        return {name for values in self.trials.values() for name in values}

    @property
    def hidden_names(self) -> set[str]:
        """The names of the fixed code that an answer does not see."""
        return self.settings.union(self.private if self.program.is_plain else ())

    @property
    def slow_work(self) -> Bounds:
        if isinstance(self.thinks, int):
            return Bounds(at_least=self.thinks, at_most=self.thinks)
        is_counted = self.program.has_slow_work and not self.program.is_plain
        return self.thinks or Bounds(at_least=int(is_counted))

    def must_overlap(self, trial: str) -> bool:
        return self.overlap and trial not in self.overlap_except

    def _rules(self) -> JsonObject:
        trials = sorted(json.dumps(values, sort_keys=True) for values in self.trials.values())
        rules = super()._rules()
        if not self.overlap_except:  # The editions that learners have stored lack this key.
            del rules["overlap_except"]
        return rules | {"trials": trials, "program": self.program.meaning}

    def check(self, lab: type[AnyLab]) -> None:
        """Check the entry without running its program. `flaws` in code/trials.py runs it."""
        source = self.program
        if self.params:
            raise StatelabError("A code challenge has no params. Give its settings in trials.")
        if len({repr(values) for values in self.trials.values()}) < 2:
            raise StatelabError("Give two or more trials that differ, so that no constant passes.")
        for name in sorted(self.settings.difference(source.settings)):
            hint = suggest(name, source.settings)
            raise StatelabError(f"trials: The program has no line {name} = … to replace. {hint}")
        for key in (key for key in self.private if key not in source.keys):
            hint = suggest(key, source.keys)
            lack = "The code above has no name" if source.is_plain else "World(…) names no key"
            raise StatelabError(f"private: {lack} {quote(key)}. {hint}")
        if source.is_plain and (self.forbid or self.thinks is not None):
            raise StatelabError("forbid and thinks need a World. Use an assert in the fixed code.")
        if not source.functions:
            raise StatelabError("The fixed code uses no function of the starter.")
        if self.overlap and not source.has_slow_work:
            slow = "asyncio.sleep(1)" if source.is_plain else "world.think"
            raise StatelabError(f"overlap needs a function above the starter with {slow}.")


Challenge = Annotated[
    Predict | FindSchedule | ChooseSettings | MendCode, Field(discriminator="kind")
]
_READER: TypeAdapter[Challenge] = TypeAdapter(Challenge)


def read_challenge(written: object) -> Challenge:
    try:
        return _READER.validate_python(written)
    except ValidationError as error:
        raise StatelabError(explain(error, skip=1)) from None  # The outermost place is the kind.


def _check_target(target: Conditions, run: Run[Any]) -> None:
    with at("target"):
        if not target:
            raise StatelabError("It is empty. Name a verdict or a metric.")
        check_conditions(target, results(run.outcome), run.lab)


def _has_few_values(setting: Setting) -> bool:
    """Whether a search for a solution can try every value of this setting."""
    bounded = setting.kind == "number" and None not in (setting.low, setting.high)
    return bounded or setting.kind in ("choice", "switch")
