"""A learner's function, made safe for a lab to call.

A lab needs a pure policy. So each different input is answered once and remembered, and a function
that changes its arguments or its mind is reported.
"""

import inspect
import re
import reprlib
from collections.abc import Hashable, Sequence
from copy import copy
from itertools import cycle, islice
from typing import Any, NamedTuple

from statelab.core.words import counted, listing
from statelab.exercises.exercise import Exercise, Fault, Policy
from statelab.programs.mistakes import LEARNERS_FILE, Mistake
from statelab.programs.printing import SILENCE, Output, printing_to
from statelab.programs.watch import Watch

#: An exercise with few inputs repeats each many times, so that luck cannot hide a random answer.
_MIN_REPEATS = 200

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 300
_brief.maxlist = 24


class Call(NamedTuple):
    arguments: Sequence[Any]
    answer: Any
    #: The learner's line that gave the answer.
    line: int | None
    fault: Fault | None


class Submission:
    def __init__(self, exercise: Exercise, code: str, output: Output) -> None:
        self._exercise = exercise
        self._output = output
        self._calls: dict[Hashable, Call] = {}
        #: The faulty calls since this list was last cleared.
        self.faulty: list[Call] = []
        scope = {"__name__": "policy", **exercise.names}
        with printing_to(output):
            Watch().run(
                lambda: exec(compile(code, LEARNERS_FILE, "exec", dont_inherit=True), scope)
            )
        self.name, self._function = _find_function(exercise, scope)
        _check_signature(exercise, self.name, self._function)

    def __call__(self, *arguments: Any) -> Any:
        key = tuple([tuple(given) if type(given) is list else given for given in arguments])
        call = self._calls.get(key)
        if call is None:
            call = self._calls[key] = self._ask(arguments, self._output)
        if call.fault:
            self.faulty.append(call)
        return copy(call.answer)

    def confirm(self) -> None:
        """Ask everything again, in another order, and expect the same answers."""
        calls = list(reversed(self._calls.values()))
        for first in islice(cycle(calls), max(len(calls), _MIN_REPEATS)):
            again = self._ask(first.arguments, SILENCE)
            if again.answer != first.answer:
                raise Mistake(
                    f"{self.name} gave two answers to the same input: {_brief.repr(first.answer)}, "
                    f"then {_brief.repr(again.answer)}. It must depend on its arguments alone: "
                    "no randomness, no clock, and nothing remembered between calls.",
                    again.line,
                    self.spell(first.arguments),
                )

    def spell(self, arguments: Sequence[Any]) -> str:
        """A call, as Python."""
        pairs = zip(self._exercise.arguments, arguments, strict=True)
        return f"{self.name}({', '.join(f'{name}={given!r}' for name, given in pairs)})"

    def _ask(self, arguments: Sequence[Any], output: Output) -> Call:
        originals, lent = list(arguments), [copy(given) for given in arguments]
        watch = Watch(changed=lambda: lent != originals)
        try:
            with printing_to(output):
                answer = watch.run(lambda: self._function(*lent))
                self._require_unchanged(originals, lent, watch.changed_on or watch.line)
                self._require_usable(answer, watch.line or _first_line(self._function))
        except Mistake as mistake:
            # Python fills in `name` when a read fails, and not when an assignment does.
            if isinstance(error := mistake.__context__, AttributeError) and error.name is None:
                mistake.message += f". {self.name} may not change its arguments. Return the result."
            mistake.line, mistake.call = mistake.line or watch.line, self.spell(arguments)
            raise
        return Call(arguments, copy(answer), watch.line, self._exercise.judge(arguments, answer))

    def _require_unchanged(self, originals: list[Any], lent: list[Any], line: int | None) -> None:
        for name, before, after in zip(self._exercise.arguments, originals, lent, strict=True):
            if before != after:
                raise Mistake(
                    f"{self.name} changed its argument {name}. Others may still be reading that "
                    "value, so leave it as it is and return a new one.",
                    line,
                )

    def _require_usable(self, answer: object, line: int | None) -> None:
        if advice := self._exercise.why_unusable(answer):
            shown = Watch().run(lambda: _brief.repr(answer))
            forgot = " (as a function does that ends without return)" if answer is None else ""
            raise Mistake(f"{self.name} returned {shown}{forgot}. {advice}", line)


def _find_function(exercise: Exercise, scope: dict[str, Any]) -> tuple[str, Policy]:
    """The function with the exercise's name, or else the only one that the code defines."""
    if callable(named := scope.get(exercise.function)):
        return exercise.function, named
    own = [
        name
        for name, value in scope.items()
        if _first_line(value) and re.fullmatch(r"\w{1,100}", name)
    ]
    if len(own) == 1:
        return own[0], scope[own[0]]
    found = f" It defines {listing(own)}." if own else ""
    raise Mistake(
        f"Your code has no function named {exercise.function}.{found} "
        f"Start the one to check with: def {exercise.function}({', '.join(exercise.arguments)}):"
    )


def _check_signature(exercise: Exercise, name: str, function: Policy) -> None:
    line, wanted = _first_line(function), exercise.arguments
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise Mistake(f"{name} must be a plain function, with no async and no yield.", line)
    try:
        inspect.signature(function).bind(*wanted)
    except TypeError:
        raise Mistake(
            f"{name} must take {counted(len(wanted), 'argument')}: {listing(wanted)}.", line
        ) from None
    except ValueError:
        pass  # Some built-in functions have no signature. Calling them will tell.


def _first_line(function: object) -> int | None:
    """Where a function starts, if it is the learner's own."""
    if inspect.isfunction(function) and function.__code__.co_filename == LEARNERS_FILE:
        return function.__code__.co_firstlineno
    return None
