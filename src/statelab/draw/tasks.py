"""The diagram of a run of plain asyncio: a lane for each task and each value that matters."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from statelab.core.jsontext import Json
from statelab.core.timeline import Step, Timeline
from statelab.core.values import ABSENT
from statelab.core.words import counted, humanise, shorten
from statelab.draw.causes import add_causes
from statelab.draw.diagram import Arrow, Card, Chip, Diagram, Key, Lane, Thread, Tone
from statelab.draw.general import WIDTH, hide_results, value_card

if TYPE_CHECKING:
    from statelab.programs.plain.recording.deeds import Deed
    from statelab.programs.plain.recording.story import Story

_MOST_DEEDS = 3


def shown_steps(story: "Story", timeline: Timeline) -> list[int]:
    """A step that a lab has put into its own words is never folded."""
    worded = (s.number for s in timeline.steps[1:] if s.action != story.moves[s.number].action)
    return sorted({*story.shown, *worded})


def task_diagram(story: "Story", timeline: Timeline, tone: Callable[[str], Tone]) -> Diagram:
    steps = [timeline.steps[number] for number in shown_steps(story, timeline)]
    cards = {(c.lane, c.step): c for step in steps[1:] for c in _task_cards(story, step)}
    links = [link for link in story.links() if (link.source, link.start) in cards]
    for source, _, target, end in links:
        if story.moves[end].action == "timeout" and source == story.schedule[end - 1]:
            line = story.actors[target].standing(end - 1).line
            place = f"line {line.number}" if line else ""
            cards.setdefault((target, end), Card(target, end, "waiting", place, dashed=True))
    used = {lane for lane, _ in cards}
    keys = [*dict.fromkeys(key for step in steps for key in step.snapshot)]
    lanes = _lanes(
        story, {a: label for a, label in timeline.actors.items() if a in used}, keys, tone
    )
    drawn = Diagram([step.number for step in steps], lanes, [*cards.values()], spread=WIDTH)
    for key in keys:
        drawn.cards += _value_cards(key, steps, tone, cards, as_code=not story.is_lab)
    hide_results(drawn)
    add_causes(drawn, timeline, tone, is_exact=True)
    drawn.arrows += [
        Arrow(end, source, target, tone(source), end - start)
        for source, start, target, end in links
        if (target, end) in cards and source != target
    ]
    # Of two threads between the same cards, the stale one is drawn.
    threads = sorted(_threads(story), key=lambda thread: thread.stale_at is not None)
    between = {(thread.lane, thread.start, thread.end): thread for thread in threads}
    drawn.threads = [t for t in between.values() if {t[:2], t[:3:2]} <= cards.keys()]
    drawn.arrows = [_from_its_write(arrow, drawn) for arrow in drawn.arrows]
    folded = [name for name, actor in story.actors.items() if actor.functions and name not in used]
    drawn.legend = [*_legend(drawn, story.last, len(folded))]
    return drawn


def _from_its_write(arrow: Arrow, drawn: Diagram) -> Arrow:
    """A task that finds a value changed behind its back gets it from the card of that change."""
    stale = {(thread.lane, thread.end): thread.stale_at for thread in drawn.threads}
    since = stale.get((arrow.target, arrow.step))
    if not since or arrow.source[:1] != "/":
        return arrow
    writes = [c for c in drawn.cards if c.lane == arrow.source and since <= c.step < arrow.step]
    if not writes:
        return arrow
    return arrow._replace(delay=arrow.step - writes[-1].step, tone=writes[-1].tone or arrow.tone)


def _lanes(
    story: "Story", labels: Mapping[str, str], keys: Sequence[str], tone: Callable[[str], Tone]
) -> list[Lane]:
    """The tasks stand above and below the values, each with its timeouts on the far side."""
    owners = dict.fromkeys(map(story.cast.owner, labels))
    workers = [name for name in owners if not story.cast.is_main(name)]
    half = (len(workers) + 1) // 2

    def family(owner: str) -> list[Lane]:
        names = sorted((n for n in labels if story.cast.owner(n) == owner), key=owner.__ne__)
        return [
            Lane(n, shorten(labels[n], 24), tone(n), shorten(story.cast.note(n), 26)) for n in names
        ]

    def value(key: str) -> Lane:
        others = [] if story.is_lab else story.aliases(key)
        return Lane(
            f"/{key}", shorten(key, 24), note=shorten(f"also {others[0]}", 24) if others else ""
        )

    above = [lane for owner in workers[:half] for lane in reversed(family(owner))]
    rest = [*workers[half:], *(name for name in owners if name not in workers)]
    below = [lane for owner in rest for lane in family(owner)]
    return [*above, *map(value, keys), *below] or [Lane("", "No steps")]


def _task_cards(story: "Story", step: Step) -> Iterator[Card]:
    number, is_worded = step.number, step.action != story.moves[step.number].action
    by_lane: dict[str, list[Deed]] = {}
    for deed in story.deeds[number]:
        if deed.card:
            by_lane.setdefault(story.cast.lane_of(number, deed.event.actor), []).append(deed)
    if is_worded:
        by_lane.pop(step.actor, None)
        yield Card(step.actor, number, shorten(humanise(step.action), 22))
    elif not by_lane:
        yield Card(step.actor, number, story.verb(number), dashed=True)
    for lane, deeds in by_lane.items():
        # What a failing assert has read is in the values' lanes, just above it.
        if any(deed.action == "fail" for deed in deeds):
            deeds = [deed for deed in deeds if deed.action in ("fail", "cancelled")]
        best = sorted(deeds, key=lambda deed: -deed.weight)[:_MOST_DEEDS]
        kept = [deed for deed in deeds if deed in best]
        lines = [*dict.fromkeys(deed.event.line.number for deed in kept if deed.event.line)]
        place = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}" * bool(lines)
        if len(kept) == 1:
            is_idle = kept[0].action in ("wait", "cancelled")
            yield Card(lane, number, kept[0].card, place, dashed=is_idle)
        else:
            has_several = len({story.sharing.of.get(deed.event) for deed in kept} - {None}) > 1
            texts = [(has_several and deed.named) or deed.card for deed in kept]
            chips = [Chip(text, "plain") for text in texts]
            yield Card(lane, number, "", place or " ", chips, stacked=True)


def _value_cards(
    key: str,
    steps: Sequence[Step],
    tone: Callable[[str], Tone],
    cards: Container[tuple[str, int]],
    *,
    as_code: bool,
) -> Iterator[Card]:
    """A card for each write, and for a read of a value that a folded step has written."""
    shown: Json = ABSENT
    for step in steps:
        value, is_written = step.snapshot.get(key, ABSENT), key in step.touches.wrote
        is_due = not step.number or key in step.touches.read or step is steps[-1]
        is_result = step is steps[-1] and key in step.touches.read
        if is_written or is_result or (is_due and value != shown):
            writer = step.actor if is_written and (step.actor, step.number) in cards else None
            colour = tone(writer) if writer else "plain"
            before = None if shown is ABSENT else shown
            if value is ABSENT:
                card = Card(f"/{key}", step.number, "missing", tone=colour, dashed=True)
            else:
                card = value_card(
                    f"/{key}", step.number, value, before, colour, writer, as_code=as_code
                )
            new = [chip for chip in card.chips if chip.source]
            if new and len(new) < len(card.chips) and not as_code:
                # A lab's thing shows the whole value, so its card needs only what has changed.
                card = card._replace(caption=f"{len(new)} new", chips=new)
            # The values that the last step only reads would give the verdict away.
            yield card._replace(secret=is_result and not is_written)
            shown = value


def _threads(story: "Story") -> Iterator[Thread]:
    for _, start, end, missed in story.sharing.beliefs:
        lane = story.cast.lane_of(start.step, start.actor)
        stale = next((write.step for write in missed if write.step in story.shown), None)
        yield Thread(lane, start.step, end.step, stale)


def _legend(drawn: Diagram, last: int, folded_tasks: int) -> Iterator[Key]:
    if any(lane.id[:1] == "/" for lane in drawn.lanes):
        yield Key("card", "a value, in its writer's colour")
    if drawn.threads:
        yield Key("thread", "from a read to the step that relies on it")
    if any(thread.stale_at for thread in drawn.threads):
        yield Key("stale", "stale: the value has changed")
    if any(card.lost or any(chip.lost for chip in card.chips) for card in drawn.cards):
        yield Key("lost", "erased", "write")
    if folded := last + 1 - len(drawn.steps):
        tasks = f" and {counted(folded_tasks, 'task')}" * bool(folded_tasks)
        yield Key("dashed", f"{counted(folded, 'step')}{tasks} folded away", "…")
