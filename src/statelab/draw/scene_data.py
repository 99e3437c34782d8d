"""A whole run, as the player takes it. The player's TypeScript types are generated from these."""

from typing import NotRequired, TypedDict


class Frame(TypedDict):
    #: What just happened, in one sentence.
    text: str
    tone: str
    #: How long the player takes to get here from the frame before, at normal speed.
    seconds: float
    readout: str
    #: Play, Next and Back pass over a step that is folded.
    folded: NotRequired[bool]
    #: Where a scene shows several runs: the step of the markup under each `data-clock`.
    clocks: NotRequired[dict[str, int]]


class SceneWindow(TypedDict):
    """For a run too long to send whole: the frames begin at step `first`, and the run goes on."""

    first: int
    lastStep: int


class _SceneMarkup(TypedDict):
    #: The name of the layout. Between scenes with the same layout, only the `data-slot` elements'
    #: contents change.
    layout: str
    #: Markup beside the sentence, above the transport, and below it, all tagged by step.
    banner: str
    picture: str
    details: str
    window: NotRequired[SceneWindow]


class Scene(_SceneMarkup):
    #: The opening state, then each step.
    frames: list[Frame]


class Size(TypedDict):
    """A size in a diagram's own units, of which 16 make an em."""

    width: float
    height: float


class ReservedSpace(TypedDict):
    """The space that a figure reserves, so that its height never changes."""

    #: The longest sentences that stand alone, and the longest that have a verdict beside them.
    sentences: list[str]
    closing: list[str]
    #: The markup of the longest verdicts.
    verdicts: list[str]
    #: The size of the diagram when time runs across the screen, and when it runs down.
    across: Size
    down: Size


class FigureScene(Scene):
    reserved: ReservedSpace
    #: The title is for a figure that is saved as a file of its own.
    title: NotRequired[str]


class RunName(TypedDict):
    """The settings that differ from their defaults, as text, and the steps chosen."""

    params: dict[str, str]
    schedule: list[str]
    #: The text of a replay that is shown as recorded, which nothing else can name.
    file: NotRequired[str]


class Choice(TypedDict):
    """An actor that may move next."""

    actor: str
    name: str
    tone: str
    #: The digit that chooses this actor, the same at every step.
    key: str
    #: What the move would do.
    text: str


class LabFrame(Frame):
    #: A name for this place in the run, which the reader's own moves do not change.
    mark: int
    choices: list[Choice]
    #: The controls of the view's own form whose text changes at this frame.
    fields: dict[str, str]


class LabScene(_SceneMarkup):
    """A scene, with all else that a lab page needs to know about the run."""

    frames: list[LabFrame]
    run: RunName
    #: Every setting, as text.
    values: dict[str, str]
    #: For each setting that has no effect, the reason why.
    idle: dict[str, str]
    #: The settings that the chosen schedule overrules, and the value that it gives each.
    decided: dict[str, str]
    #: The actor of every step.
    schedule: list[str]
    verdict: str
    #: Every fault of the run. The verdict names only one.
    faults: list[str]
    #: The text of the replay file.
    replay: str
    #: A message for the reader, if this scene was read from a file and not computed.
    recorded: str | None
    #: The same run as a small figure, for a page that may show it so.
    figure: NotRequired[FigureScene]
