"""A figure, as its script takes it."""

from typing import NotRequired, TypedDict

from statelab.draw.scene_data import FigureScene, Room


class FigureMove(TypedDict):
    actor: str
    action: str


class FigureRun(TypedDict):
    scene: FigureScene
    #: The fragment that opens it in the lab.
    link: str
    #: The value of each of the figure's controls, and why it has no effect if it has none.
    values: dict[str, str]
    idle: dict[str, str]
    #: Where the reader chooses who moves: each step, and what to say at the end.
    moves: list[FigureMove]
    ending: str
    reachesGoal: bool


class Prediction(TypedDict):
    #: Each guess on offer, and its label. With none, a number is typed.
    choices: list[tuple[str, ...]]
    truth: str
    #: The reply to a guess. "wrong" is for every guess that is not here.
    answers: dict[str, str]
    #: Added to the reply once the run has ended, unless the guess was right.
    result: str


class FigureData(TypedDict):
    #: The run that it opens with, and the step.
    first: FigureRun
    step: int
    #: The asset that holds every other run that it can reach.
    more: NotRequired[str]
    #: Enough for all of its runs.
    room: Room
    prediction: NotRequired[Prediction]
    #: The last step that the reader chooses.
    byHandUntil: NotRequired[int]
