"""A run as a small figure: a sentence, a verdict and the diagram, with no panels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from statelab.draw import panels
from statelab.draw.diagram import Diagram
from statelab.draw.layout import text_width
from statelab.draw.markup import Child, html, tag
from statelab.draw.paired import Half, PairedSwimlane
from statelab.draw.scene_data import FigureScene, Frame, Room
from statelab.draw.swimlane import Swimlane
from statelab.draw.timeline_view import TimelineView
from statelab.draw.timing import Span, during

#: With the lanes' labels, this fills a column of 700 px.
_SPREAD = 620
#: A run of a few steps is not spread, so that a phone shows all of it.
_STEP_WIDTH = 59
_LETTERS_A_SECOND = 45


def figure_scene(
    view: TimelineView, hidden: Collection[str] = (), code: Child = None
) -> FigureScene:
    """`hidden` holds the labels of lanes to leave out. `code` stands below the diagram."""
    steps = range(view.last_step + 1)
    frames = _frames([_sentence(view, step) for step in steps])
    verdict = view.timeline.result.verdict, view.summary()
    swimlane = Swimlane(_trimmed(view.diagram(), hidden))
    return _scene(frames, [(view, *verdict)], swimlane, view.things(), code)


def paired_scene(
    views: Mapping[str, TimelineView], hidden: Collection[str] = (), code: Child = None
) -> FigureScene:
    """Two runs, by their labels, one above the other. They take each step together."""
    steps = range(max(view.last_step for view in views.values()) + 1)
    frames = _frames([_joint_sentence(views, step) for step in steps])
    for step, frame in enumerate(frames):
        frame["clocks"] = {name: min(step, view.last_step) for name, view in views.items()}
    diagrams = {name: _trimmed(view.diagram(), hidden) for name, view in views.items()}
    halves = [
        Half(name, replace(one, spread=0), {n: n for n in one.steps})
        for name, one in diagrams.items()
    ]
    spread = _SPREAD + 60 - max(map(text_width, views))  # The runs' labels take room too.
    verdicts = [(view, name, view.timeline.result.verdict) for name, view in views.items()]
    return _scene(frames, verdicts, PairedSwimlane(halves, None, spread), code=code)


def figure_code(runs: Sequence[Mapping[str, TimelineView]]) -> list[Element]:
    """For each run of a figure, its code, as tall as the tallest. A pair has the code of both."""

    def code(views: Mapping[str, TimelineView]) -> Element:
        if len(views) == 1:
            return tag("div", (view.code() for view in views.values()))
        named = (
            tag("div", tag("p.code-name", name), view.code(), data_clock=name)
            for name, view in views.items()
        )
        return tag("div", named)

    def lines(element: Element) -> int:
        return len(element.findall(".//li"))

    def letters(element: Element) -> int:
        return sum(len("".join(part.itertext())) for part in element.findall(".//ol"))

    each = [code(views) for views in runs]
    tallest = dict.fromkeys([max(each, key=lines), max(each, key=letters)] if each[1:] else [])
    return [tag("div.codes", one, (tag("div.room", t) for t in tallest)) for one in each]


def room_for_all(rooms: Iterable[Room]) -> Room:
    every = list(rooms)
    return {
        "sentences": _longest(text for room in every for text in room["sentences"]),
        "closing": _longest(text for room in every for text in room["closing"]),
        "verdicts": _longest(text for room in every for text in room["verdicts"]),
        "width": max(room["width"] for room in every),
        "height": max(room["height"] for room in every),
    }


def _scene(
    frames: list[Frame],
    verdicts: list[tuple[TimelineView, str, str]],
    swimlane: Swimlane,
    glance: Child = None,
    code: Child = None,
) -> FigureScene:
    def banner(*, timed: bool) -> str:
        return html(
            during(Span(view.last_step * timed), panels.verdict(view.severity(), heading, words))
            for view, heading, words in verdicts
        )

    texts, first_end = [f["text"] for f in frames], min(view.last_step for view, *_ in verdicts)
    return {
        "layout": "figure",
        "banner": banner(timed=True),
        "picture": html(tag("div", glance, data_slot="glance"), swimlane.bare(), code),
        "details": "",
        "frames": frames,
        "room": {
            "sentences": _longest(texts[:first_end]),
            "closing": _longest(texts[first_end:]),
            "verdicts": [banner(timed=False)],
            "width": swimlane.layout.label_width + swimlane.layout.width,
            "height": swimlane.layout.height,
        },
    }


def _longest(texts: Iterable[str]) -> list[str]:
    """A few, since the one with the most letters does not always take the most lines."""
    return sorted(dict.fromkeys(texts), key=len)[-4:]


def _sentence(view: TimelineView, number: int) -> tuple[str, str]:
    """What a step did, and its tone."""
    step = view.timeline.steps[number]
    return (step.text, view.tone(step.actor)) if number else (view.opening(), "plain")


def _joint_sentence(views: Mapping[str, TimelineView], step: int) -> tuple[str, str]:
    said = {name: _sentence(view, step) for name, view in views.items() if step <= view.last_step}
    if len(said) == len(views) and len(set(said.values())) == 1:
        return said.popitem()[1]
    return "\n".join(f"{name}: {text}" for name, (text, _) in said.items()), "plain"


def _frames(sentences: list[tuple[str, str]]) -> list[Frame]:
    """Each step waits until the sentence before it can have been read. The first comes at once."""
    waits = [0, 0.5, *(1 + len(text) / _LETTERS_A_SECOND for text, _ in sentences[1:])]
    last = len(sentences) - 1
    return [
        {"text": text, "tone": tone, "seconds": round(waits[n], 1), "readout": f"{n} / {last}"}
        for n, (text, tone) in enumerate(sentences)
    ]


def _trimmed(diagram: Diagram, hidden: Collection[str]) -> Diagram:
    """Without the hidden lanes, and those in which nothing happens."""
    arrows = diagram.arrows
    used = {card.lane for card in diagram.cards if card.step and not card.secret}
    used |= {lane for arrow in arrows for lane in (arrow.source, arrow.target)}
    used |= {bar.lane for bar in diagram.bars}
    # A secret card with nothing before it is a result, and not a value that never changed.
    used |= {card.lane for card in diagram.cards} - {c.lane for c in diagram.cards if not c.step}
    lanes = [lane for lane in diagram.lanes if lane.id in used and lane.label not in hidden]
    kept = {lane.id for lane in lanes or diagram.lanes}
    cards = [card for card in diagram.cards if card.lane in kept]
    for index, card in enumerate(cards):
        stay = (
            c if c.source and c.source[0] in kept else c._replace(source=None) for c in card.chips
        )
        cards[index] = card._replace(chips=list(stay))
    return replace(
        diagram,
        lanes=lanes or diagram.lanes,
        cards=cards,
        arrows=[arrow for arrow in arrows if {arrow.source, arrow.target} <= kept],
        threads=[thread for thread in diagram.threads if thread.lane in kept],
        bars=[bar for bar in diagram.bars if bar.lane in kept],
        spread=min(_SPREAD, _STEP_WIDTH * len(diagram.steps)),
    )
