"""The marks that a learner's hand-ins earn, and what a whole class answered."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell
from statelab.core.words import shorten
from statelab.course.challenges import Challenge, FindSchedule, MendCode
from statelab.course.grading import judge
from statelab.course.handin import HandIn, Tries

#: Each challenge and its lab, by "lab/challenge".
Challenges = Mapping[str, tuple[Challenge, type[AnyLab]]]
#: Runs an answer. It returns the reason why the answer fails, or "" if it passes.
RunCode = Callable[[MendCode, Json], str]


class NotCheckedError(StatelabError):
    """An answer could not be run, so nobody knows whether it is right."""


class Marks(NamedTuple):
    #: Whether each challenge is solved, for those that count, were answered and were checked.
    solved: Mapping[str, bool]
    #: The reason for each 0 of an ordinary wrong prediction, schedule or settings.
    misses: list[str]
    #: The other things to tell the teacher, such as why code failed or could not be run.
    notes: list[str]
    #: The challenges whose answer is code that was not run.
    unchecked: list[str]


class _Result(NamedTuple):
    #: None if the answer was not checked.
    solved: bool | None
    #: Why the answer earns no mark.
    reason: str
    #: Whether the answer is of the right form, and only misses the goal.
    is_miss: bool = False


class ClassResult(NamedTuple):
    """How a class did on one challenge. Every count is of learners."""

    title: str
    tried: int
    solved: int
    #: The number of tries of each learner whose hand-in records it.
    tries: list[int]
    #: The wrong first answers, with how many learners gave each. The commonest comes first.
    wrong: list[tuple[str, int]]
    is_code: bool
    #: False for code that was not run. Then `solved` and `wrong` mean nothing.
    is_checked: bool

    @property
    def right_at_first(self) -> int:
        return len(self.tries) - sum(count for _, count in self.wrong)


class Marker:
    """Marks hand-ins against a course's challenges. Equal answers are judged only once."""

    def __init__(
        self, challenges: Challenges, counted: Collection[str], run_code: RunCode | None = None
    ) -> None:
        self.challenges, self._run_code = challenges, run_code
        #: The challenges that earn a mark. Answers to the others are ignored.
        self.counted = [key for key in challenges if key in counted]
        self._results: dict[tuple[str, str], _Result] = {}
        self._editions = {key: challenges[key][0].edition for key in self.counted}

    @property
    def runs_code(self) -> bool:
        return self._run_code is not None

    def mark(self, hand_ins: Sequence[HandIn]) -> Marks:
        """A challenge is solved if any of one learner's hand-ins solves it."""
        solved: dict[str, bool] = {}
        misses: list[str] = []
        notes: list[str] = []
        unchecked = []
        for key in self.counted:
            answered = [(self._judge(key, h.answers[key]), h) for h in hand_ins if key in h.answers]
            if not answered:
                continue
            # An answer that was not checked may be right, so it outranks a wrong one.
            result, hand_in = max(answered, key=lambda p: (False, None, True).index(p[0].solved))
            if result.solved is None:
                unchecked.append(key)
            else:
                solved[key] = result.solved
            if result.reason:
                (misses if result.is_miss else notes).append(f"{key}: {result.reason}")
            if change := self._change_since(key, hand_in, result):
                notes.append(f"{key}: {change}")
        for key in dict.fromkeys(key for hand_in in hand_ins for key in hand_in.answers):
            if key not in self.challenges:
                notes.append(f"There is no challenge {quote(key)}. If it is yours, add --lab.")
        return Marks(solved, misses, notes, unchecked)

    def summarise(self, learners: Sequence[Sequence[HandIn]]) -> dict[str, ClassResult]:
        """A result for each challenge that counts. Each learner is given as their hand-ins."""
        marks = [self.mark(hand_ins) for hand_ins in learners]
        histories = [_tries_in(hand_ins) for hand_ins in learners]
        results = {}
        for key in self.counted:
            challenge = self.challenges[key][0]
            is_code = isinstance(challenge, MendCode)
            is_checked = self.runs_code or not is_code
            tries = [each[key] for each in histories if key in each]
            wrong = Counter(
                result.reason if is_code else spelled(challenge, each[0].first)
                for each in tries
                if is_checked and not (result := self._judge(key, each[0].first)).solved
            )
            results[key] = ClassResult(
                challenge.title,
                tried=sum(key in each.solved or key in each.unchecked for each in marks),
                solved=sum(each.solved.get(key, False) for each in marks),
                tries=[sum(part.count for part in each) for each in tries],
                wrong=wrong.most_common(),
                is_code=is_code,
                is_checked=is_checked,
            )
        return results

    def _change_since(self, key: str, hand_in: HandIn, result: _Result) -> str:
        if edition := hand_in.editions.get(key):
            has_changed = edition != self._editions[key]
            return "This challenge has changed since the answer was made." if has_changed else ""
        if self.challenges[key][0].revises and result.solved is False:
            return "This challenge has changed, and the answer may have been made before that."
        return ""

    def _judge(self, key: str, answer: Json) -> _Result:
        asked = key, repr(answer)
        if asked not in self._results:
            try:
                result = self._judge_anew(*self.challenges[key], answer)
            except NotCheckedError as error:
                result = _Result(None, f"Not checked. {error}")
            except StatelabError as error:
                result = _Result(False, str(error))
            self._results[asked] = result._replace(reason=shorten(result.reason, 500))
        return self._results[asked]

    def _judge_anew(self, challenge: Challenge, lab: type[AnyLab], answer: Json) -> _Result:
        if not isinstance(challenge, MendCode):
            solved, text, _ = judge(challenge, lab, answer)
            given = shorten(spelled(challenge, answer), 100)
            return _Result(solved, "" if solved else f"Answered “{given}”. {text}", is_miss=True)
        if self._run_code is None:
            return _Result(None, "")
        fault = self._run_code(challenge, answer)
        return _Result(not fault, fault)


def spelled(challenge: Challenge, answer: Json) -> str:
    """An answer as a command would take it."""
    if isinstance(challenge, FindSchedule) and isinstance(answer, list):
        return ",".join(map(spell, answer))
    if isinstance(answer, dict):
        return " ".join(f"{name}={spell(value)}" for name, value in answer.items())
    return spell(answer)


def _tries_in(hand_ins: Sequence[HandIn]) -> dict[str, list[Tries]]:
    """Each challenge's tries, the earliest first, without those that a later hand-in repeats."""
    found: dict[str, dict[int, Tries]] = {}
    given = [each for h in hand_ins for each in h.tries if each.challenge in h.answers]
    for tries in sorted(given, key=lambda each: (each.began, each.count)):
        found.setdefault(tries.challenge, {})[tries.began] = tries
    return {key: list(by_start.values()) for key, by_start in found.items()}
