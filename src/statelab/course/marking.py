"""The marks that a learner's hand-ins earn, and what a whole class answered."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell
from statelab.course.challenges import Challenge, FindSchedule, MendCode
from statelab.course.grading import judge
from statelab.course.handin import HandIn, Tries

#: By "lab/challenge".
Challenges = Mapping[str, tuple[Challenge, type[AnyLab]]]
#: Runs an answer, and says why it fails. It says nothing of one that passes.
RunCode = Callable[[MendCode, Json], str]


class Marks(NamedTuple):
    #: For each challenge that counts and was answered, whether it was solved.
    solved: Mapping[str, bool]
    #: Why some answers could not be judged.
    notes: list[str]
    #: The challenges that were answered with code, which was not run.
    unchecked: list[str]


class _Judged(NamedTuple):
    solved: bool
    #: The answer, or for code what is wrong with it.
    said: str
    refusal: str = ""


class Summary(NamedTuple):
    """One challenge, counted in learners."""

    title: str
    tried: int
    solved: int
    #: How many tries each took, of those whose hand-ins say.
    tries: list[int]
    #: The first answers that were wrong, and how many gave each. The commonest first.
    wrong: list[tuple[str, int]]
    is_code: bool
    #: False for code that was not run. Then `solved` and `wrong` say nothing.
    is_checked: bool

    @property
    def right_at_first(self) -> int:
        return len(self.tries) - sum(count for _, count in self.wrong)


class Marker:
    """Marks hand-ins against a course's own challenges. A class gives many equal answers."""

    def __init__(
        self, challenges: Challenges, counted: Collection[str], run_code: RunCode | None = None
    ) -> None:
        self.challenges, self._run_code = challenges, run_code
        #: The challenges that earn a mark. Answers to the others are passed over.
        self.counted = [key for key in challenges if key in counted]
        self._judged: dict[tuple[str, str], _Judged] = {}
        self._code = [key for key in self.counted if isinstance(challenges[key][0], MendCode)]
        self._unchecked = [] if run_code else self._code

    def mark(self, hand_ins: Sequence[HandIn]) -> Marks:
        """A challenge is solved if any of one learner's hand-ins solves it."""
        solved: dict[str, bool] = {}
        notes = {}
        for key, answer in (pair for hand_in in hand_ins for pair in hand_in.answers.items()):
            if key not in self.challenges:
                notes[key] = f"There is no challenge {quote(key)}. If it is yours, add --lab."
            elif key in self.counted and key not in self._unchecked and not solved.get(key):
                solved[key], _, refusal = self._judge(key, answer)
                notes[key] = refusal and f"{key}: {refusal}"
        unchecked = [key for key in self._unchecked if any(key in h.answers for h in hand_ins)]
        return Marks(solved, [note for note in notes.values() if note], unchecked)

    def summarise(self, learners: Sequence[Sequence[HandIn]]) -> dict[str, Summary]:
        """For each challenge that counts. A learner is given as their hand-ins."""
        marks = [self.mark(hand_ins) for hand_ins in learners]
        histories = [_tries_in(hand_ins) for hand_ins in learners]
        summaries = {}
        for key in self.counted:
            tried = sum(key in each.solved or key in each.unchecked for each in marks)
            solved = sum(each.solved.get(key, False) for each in marks)
            tries = [each[key] for each in histories if key in each]
            is_checked = key not in self._unchecked
            firsts = [self._judge(key, each[0].first) for each in tries if is_checked]
            wrong = Counter(first.said for first in firsts if not first.solved).most_common()
            counts = [sum(part.count for part in each) for each in tries]
            title, is_code = self.challenges[key][0].title, key in self._code
            summaries[key] = Summary(title, tried, solved, counts, wrong, is_code, is_checked)
        return summaries

    def _judge(self, key: str, answer: Json) -> _Judged:
        asked, (challenge, lab) = (key, repr(answer)), self.challenges[key]
        if asked not in self._judged:
            try:
                if isinstance(challenge, MendCode) and self._run_code:
                    fault = self._run_code(challenge, answer)
                    judged = _Judged(not fault, fault)
                else:
                    solved = judge(challenge, lab, answer).solved
                    judged = _Judged(solved, spelled(challenge, answer))
            except StatelabError as error:
                said = str(error) if key in self._code else spelled(challenge, answer)
                judged = _Judged(False, said, str(error))
            self._judged[asked] = judged
        return self._judged[asked]


def spelled(challenge: Challenge, answer: Json) -> str:
    """An answer as a command would take it."""
    if isinstance(challenge, FindSchedule) and isinstance(answer, list):
        return ",".join(map(spell, answer))
    if isinstance(answer, dict):
        return " ".join(f"{name}={spell(value)}" for name, value in answer.items())
    return spell(answer)


def _tries_in(hand_ins: Sequence[HandIn]) -> dict[str, list[Tries]]:
    """By challenge, the earliest first. A later hand-in repeats the tries of an earlier one."""
    found: dict[str, dict[int, Tries]] = {}
    given = [each for h in hand_ins for each in h.tries if each.challenge in h.answers]
    for tries in sorted(given, key=lambda each: (each.began, each.count)):
        found.setdefault(tries.challenge, {})[tries.began] = tries
    return {key: list(by_start.values()) for key, by_start in found.items()}
