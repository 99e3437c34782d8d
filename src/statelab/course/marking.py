"""The marks that a learner's hand-ins earn, and what a whole class answered."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell
from statelab.course.challenges import Challenge, FindSchedule
from statelab.course.grading import judge
from statelab.course.handin import HandIn, Tries

#: By "lab/challenge".
Challenges = Mapping[str, tuple[Challenge, type[AnyLab]]]


class Marks(NamedTuple):
    #: For each challenge that counts and was answered, whether it was solved.
    solved: Mapping[str, bool]
    #: Why some answers could not be judged.
    notes: list[str]


class Summary(NamedTuple):
    """One challenge, counted in learners."""

    tried: int
    solved: int
    #: How many tries each took, of those whose hand-ins say.
    tries: list[int]
    #: The first answers that were wrong, and how many gave each. The commonest first.
    wrong: list[tuple[str, int]]

    @property
    def right_at_first(self) -> int:
        return len(self.tries) - sum(count for _, count in self.wrong)


class Marker:
    """Marks hand-ins against a course's own challenges. A class gives many equal answers."""

    def __init__(self, challenges: Challenges, counted: Collection[str]) -> None:
        self.challenges = challenges
        #: The challenges that earn a mark. Answers to the others are passed over.
        self.counted = [key for key in challenges if key in counted]
        self._judged: dict[tuple[str, str], tuple[bool, str]] = {}

    def mark(self, hand_ins: Sequence[HandIn]) -> Marks:
        """A challenge is solved if any of one learner's hand-ins solves it."""
        solved: dict[str, bool] = {}
        notes = {}
        for key, answer in (pair for hand_in in hand_ins for pair in hand_in.answers.items()):
            if key not in self.challenges:
                notes[key] = f"There is no challenge {quote(key)}. If it is yours, add --lab."
            elif key in self.counted and not solved.get(key):
                solved[key], refusal = self._judge(key, answer)
                notes[key] = refusal and f"{key}: {refusal}"
        return Marks(solved, [note for note in notes.values() if note])

    def summarise(self, learners: Sequence[Sequence[HandIn]]) -> dict[str, Summary]:
        """For each challenge that counts. A learner is given as their hand-ins."""
        marks = [self.mark(hand_ins).solved for hand_ins in learners]
        histories = [_tries_in(hand_ins) for hand_ins in learners]
        summaries = {}
        for key in self.counted:
            solved = [each[key] for each in marks if key in each]
            tries = [each[key] for each in histories if key in each]
            wrong = Counter(
                spelled(self.challenges[key][0], each[0].first)
                for each in tries
                if not self._judge(key, each[0].first)[0]
            )
            counts = [sum(part.count for part in each) for each in tries]
            summaries[key] = Summary(len(solved), sum(solved), counts, wrong.most_common())
        return summaries

    def _judge(self, key: str, answer: Json) -> tuple[bool, str]:
        """Whether it solves the challenge, and why it was refused, if it was."""
        asked = key, repr(answer)
        if asked not in self._judged:
            try:
                self._judged[asked] = judge(*self.challenges[key], answer).solved, ""
            except StatelabError as error:
                self._judged[asked] = False, str(error)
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
