"""What a lab says about its exercise."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Harm, Lab, Outcome

Policy = Callable[..., Any]


class Trial(NamedTuple):
    """Settings under which every schedule is checked."""

    label: str
    params: JsonObject


class Fault(NamedTuple):
    """What is wrong with one answer."""

    #: One of the verdicts of the exercise's lab.
    verdict: str
    why: str


class CustomLab(Lab[Any, Any]):
    """Mixed into a lab that runs a learner's policy, and that may have verdicts of its own."""

    def faults(self, outcome: Outcome) -> Mapping[str, Harm | None]:
        """The lab goes by its metrics, which know nothing of the exercise's verdicts."""
        measured = super().faults(outcome)
        if outcome.verdict in measured or not self.verdicts[outcome.verdict].fault:
            return measured
        return {outcome.verdict: None, **measured}


class Exercise(ABC):
    """In the texts, `backticks` mark code."""

    title: ClassVar[str]
    task: ClassVar[str]
    #: The name of the function that the learner writes.
    function: ClassVar[str]
    arguments: ClassVar[Sequence[str]]
    #: What each argument, or each part of one, means.
    meanings: ClassVar[Mapping[str, str]]
    returns: ClassVar[str]
    #: All that a right function must do.
    rules: ClassVar[Sequence[str]]
    hint: ClassVar[str]
    #: A few lines that are wrong.
    starter: ClassVar[str]
    #: What the learner's code can use without an import.
    names: ClassVar[Mapping[str, object]] = {}
    #: The lab's own policies, whose source is shown as examples.
    built_in: ClassVar[Sequence[Policy]] = ()
    #: The simplest comes first, because the first that fails is the one shown.
    trials: ClassVar[Sequence[Trial]]

    @abstractmethod
    def lab(self, params: JsonObject, policy: Policy) -> CustomLab:
        """The lab, calling `policy` in every step that depends on it.

        Whatever the policy answers, each run must end and `identity` must stay sound.
        """

    @abstractmethod
    def why_unusable(self, answer: object) -> str | None:
        """What to return instead, if the lab cannot go on with this answer."""

    @abstractmethod
    def judge(self, arguments: Sequence[Any], answer: Any) -> Fault | None:
        """What harm a usable answer does, if any."""
