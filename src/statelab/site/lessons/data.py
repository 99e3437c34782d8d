"""A figure, as its script takes it."""

from typing import NotRequired, TypedDict

from statelab.draw.scene_data import FigureScene, RunName


class FigureRun(FigureScene):
    """One run of a figure."""

    #: The value of each of the figure's controls, and the whole schedule.
    run: RunName
    values: dict[str, str]
    #: For each control that has no effect, the reason why.
    idle: dict[str, str]
    #: The fragment that opens the run in the lab.
    link: str
    verdict: str
    #: The step at which playing stops.
    rest: int


class ByHand(TypedDict):
    """What a figure in which the reader chooses who moves knows of one run."""

    #: The words on the button that makes each step.
    actions: list[str]
    #: The reply at the end, if the reader chose the steps and if the figure chose them.
    chosenReply: str
    shownReply: str
    #: "Just show me" plays the run with the highest rank.
    rank: int


class ListedRun(TypedDict):
    run: RunName
    #: An asset that holds a list of runs, then "#", then this run's place in that list.
    asset: str
    #: "good", "warning" or "loss".
    severity: str
    byHand: NotRequired[ByHand]


class TimeBar(TypedDict):
    """The time that one step takes. Its ends are fractions of the whole time line."""

    actor: str
    label: str
    start: float
    end: float
    #: The step at which the bar ends.
    step: int
    #: Another actor's step ended this wait, so it has no step of its own.
    isCut: bool
    #: The slider moves this bar, or changes its length.
    isDragged: bool


class SliderPosition(TypedDict):
    """One place of the slider."""

    #: The place of its run in `FigureIndex.runs`.
    run: int
    #: The position's value as the reader sees it, and the value with its outcome for a screen
    #: reader.
    text: str
    spoken: str
    #: Where the slider's handle is, as a fraction of the time line.
    handle: float
    bars: list[TimeBar]


class Tile(TypedDict):
    run: int
    #: The sign of the run's verdict, and the verdict's name for a screen reader.
    sign: str
    name: str
    bars: list[TimeBar]


class Tally(TypedDict):
    """How many schedules end with one verdict."""

    sign: str
    severity: str
    text: str


class Variant(TypedDict):
    """What a figure offers under one choice of its controls."""

    values: dict[str, str]
    #: The run that this choice opens.
    run: int
    positions: NotRequired[list[SliderPosition]]
    tiles: NotRequired[list[Tile]]
    tallies: NotRequired[list[Tally]]
    #: What one tile stands for.
    scale: NotRequired[str]


class FigureIndex(TypedDict):
    """What a figure fetches once its lesson is on screen."""

    #: The picture of the run that the figure opens with.
    picture: str
    #: The run that the figure opens with comes first.
    runs: list[ListedRun]
    variants: list[Variant]


class Prediction(TypedDict):
    #: Each guess on offer, and its label. With none, a number is typed.
    choices: list[tuple[str, ...]]
    truth: str
    #: The reply to a guess. "wrong" is for every guess that is not here.
    answers: dict[str, str]
    #: Added to the reply once the run has stopped playing, unless the guess was right.
    result: str


class FigureData(TypedDict):
    """What the page itself holds of a figure: enough to give it its height and to step it."""

    #: The run that the figure opens with. Its picture is empty, and reserves space for all the
    #: figure's runs.
    first: FigureRun
    #: The step at which a run starts, and whether the figure opens at the step where playing stops
    #: instead.
    step: int
    opensAtRest: bool
    #: The asset that holds the `FigureIndex`.
    index: str
    #: A lesson's first figure is drawn in the first paint, so its picture is here too.
    picture: NotRequired[str]
    prediction: NotRequired[Prediction]
    #: The last step that the reader chooses.
    byHandUntil: NotRequired[int]
