"""The text panels that every lab shares. Together they say all that the diagram does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import Harm
from statelab.core.values import in_words, inline_json
from statelab.draw.diagram import Tone
from statelab.draw.markup import Child, tag
from statelab.draw.timing import Span, during, over_time, stretches


def panel(title: str, *children: Child, follow: bool = False) -> Element:
    """A titled box that scrolls. With `follow`, the box keeps the current step in view."""
    body = tag("div.panel-body", *children, data_slot=title, data_follow=follow, tabindex=0)
    return tag("section.panel", tag("h2", title), body, aria_label=title)


def empty(text: str, until: int | None) -> Element:
    """What a panel says before it has anything to show."""
    return during(Span(0, until), tag("p.empty", text))


def actor_name(name: str, tone: Tone) -> Element:
    return tag(f"span.actor.tone-{tone}", name)


def verdict(kind: str, heading: str, *words: Child) -> Element:
    return tag(f"p.verdict.{kind}", tag("strong", heading), " ", tag("span", *words))


def head(*headings: str) -> Element:
    return tag("thead", tag("tr", (tag("th", text, scope="col") for text in headings)))


def table(kind: str, headings: Iterable[str], rows: Child) -> Element:
    return tag(f"table.{kind}", head(*headings), tag("tbody", rows))


def severity(harms: Iterable[Harm | None]) -> str:
    """How serious a result is.

    Only a loss is red: a run that reports an error, or repeats work, has lost nothing.
    """
    return "loss" if any(harm and harm.loss for harm in harms) else "warning"


def snapshot(snapshots: Sequence[JsonObject], title: str = "Snapshot") -> Element:
    """Each step's snapshot as exact JSON. A line is sent once, and highlighted at its step."""
    steps = [dict(_lines(state)) for state in snapshots]
    return panel(title, json_lines(steps), follow=True)


def json_lines(steps: Sequence[Mapping[tuple[float, ...], str]]) -> Element:
    """Lines of text at each step, keyed by their place in the document."""

    def is_news(place: tuple[float, ...], step: int) -> bool:
        # A line that only gains a comma has not changed.
        before, now = steps[step - 1].get(place, ""), steps[step][place]
        return bool(step and steps[step - 1]) and before.rstrip(",") != now.rstrip(",")

    rows = (
        during(span, tag("span.line", line, data_changed=is_news(place, span.start) and span.start))
        for place in sorted({place for lines in steps for place in lines})
        for span, line in stretches(lines.get(place) for lines in steps)
        if line is not None
    )
    return tag("pre.json", rows)


def metrics(rows: Iterable[tuple[str, Json]], last_step: int) -> Element:
    if not (rows := list(rows)):
        return panel("Metrics", empty("This run measures nothing.", until=None))
    waiting = empty("Shown when the run ends.", until=last_step)
    shown = tag("dl.metrics", (tag("div", tag("dt", k), tag("dd", in_words(v))) for k, v in rows))
    return panel("Metrics", waiting, during(Span(last_step), shown))


def changing(name: str, values: Iterable[Json]) -> Element:
    """An element whose text follows a value through the run."""
    return tag(name, over_time(values, lambda value: tag("bdi", in_words(value))))


def _lines(state: JsonObject) -> Iterator[tuple[tuple[float, ...], str]]:
    """A line for each key, and for each member of a collection that is too rich for one line."""
    yield (-1,), "{"
    for place, (key, value) in enumerate(state.items()):
        head, comma = f"  {inline_json(key)}: ", "," * (place < len(state) - 1)
        if not _is_nested(value):
            yield (place,), f"{head}{inline_json(value)}{comma}"
            continue
        if isinstance(value, dict):
            members = [f"{inline_json(k)}: {inline_json(v)}" for k, v in value.items()]
            opening, closing = "{}"
        else:
            members, (opening, closing) = [inline_json(item) for item in value], "[]"
        yield (place,), head + opening
        for index, member in enumerate(members, 1):
            yield (place, index), f"    {member}{',' * (index < len(members))}"
        yield (place, float("inf")), f"  {closing}{comma}"
    yield (float("inf"),), "}"


def _is_nested(value: Json) -> bool:
    if not isinstance(value, dict | list):
        return False
    members = value.values() if isinstance(value, dict) else value
    return any(member is None or isinstance(member, dict | list) for member in members)
