"""A run as a small figure: a sentence, a verdict and the picture, with no panels."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from statelab.draw import panels
from statelab.draw.diagram import Arrow, Diagram
from statelab.draw.downward import downward
from statelab.draw.layout import text_width
from statelab.draw.markup import Child, html, tag
from statelab.draw.paired import Half, PairedSwimlane
from statelab.draw.scene_data import FigureScene, Frame, ReservedSpace, Size
from statelab.draw.swimlane import Swimlane
from statelab.draw.timeline_view import TimelineView
from statelab.draw.timing import Span, during
from statelab.draw.view import View

#: With the lanes' labels, this fills a column of 700 px.
_SPREAD = 620
#: A run of a few steps is spread less, so that it can run across a phone too.
_STEP_WIDTH = 59
_LETTERS_A_SECOND = 45
_IN_WORDS = "Diagram. A sentence tells each step."
_LINES = re.compile(r"^lines? [\d, ]+$")
#: Only a browser knows a part's height. The tallest part is assumed to be the largest by one of
#: these measures.
_SIZES: tuple[Callable[[Element], int], ...] = (
    lambda part: len(part.findall(".//li")),
    lambda part: len(part.findall(".//*")),
    lambda part: len("".join(part.itertext())),
)


class Parts(NamedTuple):
    """What a figure's picture holds, from top to bottom."""

    things: Element | None = None
    has_lanes: bool = True
    code: Element | None = None
    #: The steps that the lanes show. None stands for all of them.
    steps: range | None = None


def scene_of(
    views: Mapping[str, TimelineView],
    parts: Parts,
    hidden: Collection[str] = (),
    captions: Mapping[int, str] = {},
) -> FigureScene:
    """One run, or two by their labels. Two runs take each step together.

    `hidden` holds the labels of lanes to leave out. `captions` replace some steps' sentences.
    """
    steps = range(max(view.last_step for view in views.values()) + 1)
    sentences = [_joint_sentence(views, step) for step in steps]
    frames = _frames([(captions.get(n, text), tone) for n, (text, tone) in enumerate(sentences)])
    if len(views) == 1:
        for step, frame in enumerate(frames):
            if step not in captions and all(view.is_folded(step) for view in views.values()):
                frame["folded"] = True
        verdicts = [(view, view.timeline.result.verdict, view.summary()) for view in views.values()]
    else:
        verdicts = [(view, name, view.timeline.result.verdict) for name, view in views.items()]
        for step, frame in enumerate(frames):
            frame["clocks"] = {name: min(step, view.last_step) for name, view in views.items()}
    drawn = views if parts.has_lanes else {}
    diagrams = {
        name: _trimmed(_excerpt(_diagram(view, parts), parts.steps or steps), hidden)
        for name, view in drawn.items()
    }
    return _scene(frames, verdicts, diagrams, parts)


def things_of(views: Mapping[str, TimelineView]) -> Element | None:
    return _labelled({name: view.things() for name, view in views.items()})


def code_of(views: Mapping[str, TimelineView]) -> Element | None:
    return _labelled({name: view.code() for name, view in views.items()})


def empty_picture(every: Sequence[Parts]) -> str:
    """A picture with empty slots, which is as tall as that of any of these runs.

    The player replaces only what is in the slots, so the unseen copies beside them stay.
    """

    def place(name: str, drawn: list[Element | None]) -> Element | None:
        each = [one for one in drawn if one is not None]
        tallest = dict.fromkeys(max(each, key=size) for size in _SIZES if each)
        return _place(name, None, (tag("div.spacer", one) for one in tallest)) if each else None

    return html(
        place("figure-things", [parts.things for parts in every]),
        tag("div.diagram", data_slot="lanes") if every[0].has_lanes else None,
        place("codes", [parts.code for parts in every]),
    )


def space_for_all(spaces: Iterable[ReservedSpace]) -> ReservedSpace:
    every = list(spaces)
    return {
        "sentences": _longest(text for space in every for text in space["sentences"]),
        "closing": _longest(text for space in every for text in space["closing"]),
        "verdicts": _longest(text for space in every for text in space["verdicts"]),
        "across": _largest([space["across"] for space in every]),
        "down": _largest([space["down"] for space in every]),
    }


def _scene(
    frames: list[Frame],
    verdicts: list[tuple[TimelineView, str, str]],
    diagrams: Mapping[str, Diagram],
    parts: Parts,
) -> FigureScene:
    def banner(*, timed: bool) -> str:
        return html(
            during(Span(view.last_step * timed), panels.verdict(view.severity(), heading, words))
            for view, heading, words in verdicts
        )

    lanes, across, down = _lanes(diagrams)
    things, code = parts.things, parts.code
    texts, first_end = [f["text"] for f in frames], min(view.last_step for view, *_ in verdicts)
    return {
        "layout": f"figure{', things' * (things is not None)}{', code' * (code is not None)}",
        "banner": banner(timed=True),
        "picture": html(
            None if things is None else _place("figure-things", things),
            lanes,
            None if code is None else _place("codes", code),
        ),
        "details": "",
        "frames": frames,
        "reserved": {
            "sentences": _longest(texts[:first_end]),
            "closing": _longest(texts[first_end:]),
            "verdicts": [banner(timed=False)],
            "across": across,
            "down": down,
        },
    }


def _lanes(diagrams: Mapping[str, Diagram]) -> tuple[Element | None, Size, Size]:
    """Both layouts and their sizes. The style sheet shows the one that suits the figure's width."""
    if not diagrams:
        return None, Size(width=0, height=0), Size(width=0, height=0)
    swimlane = _across(diagrams)
    layout = swimlane.layout
    tall, width, height = downward(diagrams, _IN_WORDS)
    both = tag("div.lanes.across", swimlane.parts(_IN_WORDS)), tag("div.lanes.down", tall)
    return (
        tag("div.diagram", both, data_slot="lanes"),
        Size(width=layout.label_width + layout.width, height=layout.height),
        Size(width=width, height=height),
    )


def _largest(sizes: Sequence[Size]) -> Size:
    return Size(width=max(s["width"] for s in sizes), height=max(s["height"] for s in sizes))


def _across(diagrams: Mapping[str, Diagram]) -> Swimlane:
    if len(diagrams) == 1:
        return Swimlane(next(iter(diagrams.values())))
    halves = [
        Half(name, replace(one, spread=0), {n: n for n in one.steps})
        for name, one in diagrams.items()
    ]
    spread = _SPREAD + 60 - max(map(text_width, diagrams))  # The runs' labels take room too.
    return PairedSwimlane(halves, None, spread)


def _labelled(drawn: Mapping[str, Child]) -> Element | None:
    """One run's part as it is. Of two runs, each part has its label and follows its own clock."""
    if any(part is None for part in drawn.values()):
        return None
    if len(drawn) == 1:
        return tag("div", drawn.values())
    named = (tag("div", tag("p.run-name", n), part, data_clock=n) for n, part in drawn.items())
    return tag("div.two-runs", named)


def _place(name: str, content: Child, spacers: Child = None) -> Element:
    slot = _without_slots(tag("div", content))
    slot.set("data-slot", name)
    return tag(f"div.{name}", slot, list(_without_slots(tag("div", spacers))))


def _without_slots(element: Element) -> Element:
    """A figure's three parts are its only slots, because the player cannot fill one in another."""
    for inner in element.iter():
        inner.attrib.pop("data-slot", None)
    return element


def _longest(texts: Iterable[str]) -> list[str]:
    """The longest few texts, since the one with the most letters may not take the most lines."""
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
    """The frames of a run.

    Each step waits long enough for the reader to read the sentence before it. The first step does
    not wait.
    """
    waits = [0, 0.5, *(1 + len(text) / _LETTERS_A_SECOND for text, _ in sentences[1:])]
    last = len(sentences) - 1
    return [
        {"text": text, "tone": tone, "seconds": round(waits[n], 1), "readout": f"{n} / {last}"}
        for n, (text, tone) in enumerate(sentences)
    ]


def _diagram(view: TimelineView, parts: Parts) -> Diagram:
    """A card names a line of a lab's script only if the figure shows that script."""
    drawn = view.diagram()
    if parts.code is not None or not (isinstance(view, View) and view.story and view.story.is_lab):
        return drawn
    cards = [card._replace(caption=_LINES.sub("", card.caption)) for card in drawn.cards]
    return replace(drawn, cards=cards)


def _excerpt(diagram: Diagram, steps: range) -> Diagram:
    """Only these steps, and the lines that begin and end among them."""
    shown = [step for step in diagram.steps if step in steps]
    if not shown or len(shown) == len(diagram.steps):
        return diagram
    return replace(
        diagram,
        steps=shown,
        cards=[card for card in diagram.cards if card.step in steps],
        arrows=[one for one in diagram.arrows if one.start in steps and one.step in steps],
        threads=[one for one in diagram.threads if one.start in steps and one.end in steps],
        bars=[one for one in diagram.bars if one.start in steps and one.end in steps],
    )


def _trimmed(diagram: Diagram, hidden: Collection[str]) -> Diagram:
    """The diagram without the hidden lanes, and without those in which nothing happens."""
    arrows = diagram.arrows
    used = {card.lane for card in diagram.cards if card.step and not card.secret}
    used |= {lane for arrow in arrows for lane in (arrow.source, arrow.target)}
    used |= {bar.lane for bar in diagram.bars}
    # A secret card with nothing before it is a result, and not a value that never changed.
    used |= {card.lane for card in diagram.cards} - {c.lane for c in diagram.cards if not c.step}
    lanes = [lane for lane in diagram.lanes if lane.id in used and lane.label not in hidden]
    kept = {lane.id for lane in lanes or diagram.lanes}
    cards = [card for card in diagram.cards if card.lane in kept]
    arrows = [_past_hidden_lanes(arrow, arrows, kept) for arrow in arrows]
    places = {(lane, step) for lane in kept for step in diagram.steps}
    for index, card in enumerate(cards):
        stay = (c if c.source in places else c._replace(source=None) for c in card.chips)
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


def _past_hidden_lanes(arrow: Arrow, arrows: Sequence[Arrow], kept: Collection[str]) -> Arrow:
    """The arrows of a step that writes several keys form a chain, which a hidden lane would cut."""
    if arrow.source in kept or not arrow.source[:1] == arrow.target[:1] == "/":
        return arrow
    for before in arrows:
        if (before.step, before.target) == (arrow.step, arrow.source) and not before.delay:
            return arrow._replace(source=_past_hidden_lanes(before, arrows, kept).source)
    return arrow
