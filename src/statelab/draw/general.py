"""The lanes and cards of a lab that has no view of its own, from its steps and snapshots alone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from statelab.core.jsontext import Json
from statelab.core.timeline import Step
from statelab.core.values import in_words
from statelab.core.words import counted, humanise, shorten
from statelab.draw.diagram import Card, Chip, Diagram, Key, Lane, Tone
from statelab.draw.history import differs, is_within, value_at, victim_of
from statelab.draw.timing import stretches

_MOST_LANES = 6
_MOST_CHIPS = 4
WIDTH = 740


def general_cards(actors: Sequence[Lane], steps: Sequence[Step]) -> Diagram:
    """A lane for each actor, around one for each entry of the snapshot."""
    tones, last = {lane.id: lane.tone for lane in actors}, len(steps) - 1
    crashed = {name: victim for name in tones if (victim := victim_of(name)) and victim in tones}
    actors = [lane for lane in actors if lane.id not in crashed]
    keys = list(dict.fromkeys(key for step in steps for key in step.snapshot))
    writes = {key: list(_writes(key, steps)) for key in keys}
    # An entry that never changes may be what explains the run, so it is left out only when there
    # are too many entries.
    kept = sorted(keys, key=lambda key: not writes[key])[:_MOST_LANES]
    shown = [key for key in keys if key in kept]

    half = (len(actors) + 1) // 2
    entries = [
        Lane(f"/{key}", shorten(humanise(key) if key.isidentifier() else key, 22)) for key in shown
    ]
    lanes = [*actors[:half], *entries, *actors[half:]] or [Lane("", "No steps")]
    legend = list(_legend(steps, left_out=len(keys) - len(shown)))
    drawn = Diagram(range(len(steps)), lanes, legend=legend, spread=WIDTH)
    for before_it, step in pairwise(steps):
        card = _actor_card(before_it, step)
        if step.actor in crashed:
            card = card._replace(lane=crashed[step.actor], tone="plain", dashed=True)
        drawn.cards.append(card)
    for key in shown:
        lane, history = f"/{key}", [step.snapshot.get(key) for step in steps]
        drawn.cards.append(value_card(lane, 0, history[0], None, "plain", None))
        for number in writes[key]:
            actor = steps[number].actor
            before, after = history[number - 1 : number + 1]
            drawn.cards.append(value_card(lane, number, after, before, tones[actor], actor))
        # The last column shows how all things end, where no arrow has to pass.
        if last and last not in writes[key] and lane not in _crossed(lanes, steps[-1]):
            final = value_card(lane, last, history[-1], history[-1], "plain", None)
            drawn.cards.append(final._replace(secret=True))
    return drawn


def hide_results(drawn: Diagram) -> None:
    """Hide an entry's last write until its step, if that is in the second half of the run."""
    latest = {card.lane: card for card in drawn.cards if card.lane[:1] == "/" and not card.secret}
    results = [card for card in latest.values() if 2 * card.step > drawn.steps[-1]]
    drawn.cards = [card._replace(secret=True) if card in results else card for card in drawn.cards]


def add_waits(drawn: Diagram, waits: Mapping[str, Sequence[str]]) -> None:
    """Add a card at each step where a wait begins, given what each actor waits for."""
    cards = {(card.lane, card.step): card for card in drawn.cards}
    for actor, history in waits.items():
        for (start, _), name in stretches(shorten(name, 18) for name in history):
            if name and (moved := cards.get((actor, start))):
                chip = Chip(f"waits for {name}", "plain", dashed=True)
                caption = f"{moved.caption} {moved.text}".strip()
                cards[actor, start] = moved._replace(text="", caption=caption, chips=[chip])
            elif name:
                cards[actor, start] = Card(actor, start, name, "waits for", dashed=True)
    drawn.cards = list(cards.values())


def _writes(entry: str, steps: Sequence[Step]) -> Iterator[int]:
    for before, step in pairwise(steps):
        if differs(entry, before, step) or any(is_within(k, entry) for k in step.touches.wrote):
            yield step.number


def _crossed(lanes: Sequence[Lane], step: Step) -> list[str]:
    """The lanes between a step's actor and the entries that it read or wrote."""
    keys = [f"/{key}" for key in (*step.touches.read, *step.touches.wrote)]
    ends = [
        row
        for row, lane in enumerate(lanes)
        if lane.id == step.actor or any(is_within(key, lane.id) for key in keys)
    ]
    return [lane.id for lane in lanes[ends[0] + 1 : ends[-1]]] if ends else []


def _actor_card(before: Step, step: Step) -> Card:
    """A card with the action, and the lock taken or the value read, if that is one word."""
    action = shorten(humanise(step.action), 18)
    if step.action in ("lock", "unlock"):
        for name in before.touches.holds.keys() ^ step.touches.holds.keys():
            return Card(step.actor, step.number, shorten(name, 18), action)
    match [value_at(step.snapshot, key) for key in step.touches.read]:
        case [str() | int() | float() as value] if not step.touches.wrote:
            return Card(step.actor, step.number, shorten(_word(value), 18), action)
        case [list() | dict() as value] if not (value or step.touches.wrote):
            return Card(step.actor, step.number, "empty", action)
    return Card(step.actor, step.number, action)


def value_card(
    lane: str,
    step: int,
    value: Json,
    before: Json,
    tone: Tone,
    actor: str | None,
    *,
    as_code: bool = False,
) -> Card:
    """A card that shows a value.

    `as_code` keeps Python's words, such as None, and allows longer text.
    """
    word, room = (str, 26) if as_code else (_word, 14)
    if value in (None, "", [], {}):
        return Card(lane, step, word(value) if value is None else "empty", tone=tone, dashed=True)
    if not isinstance(value, list | tuple | dict):
        return Card(lane, step, shorten(word(value), room + 4), tone=tone)
    # The items that were not there before come from the actor.
    chips, earlier = [], _items(before, word)
    for text in _items(value, word):
        if text in earlier:
            earlier.remove(text)
            chips.append(Chip(shorten(text, room), "plain"))
        else:
            chips.append(Chip(shorten(text, room), tone, source=(actor, step) if actor else None))
    caption = counted(len(chips), "item")
    if len(chips) > _MOST_CHIPS:
        # What has just arrived matters most, and after that the end of a list.
        ranked = sorted(range(len(chips)), key=lambda index: chips[index].source is not None)
        chips = [chips[index] for index in sorted(ranked[-_MOST_CHIPS:])]
        caption = f"{_MOST_CHIPS} of {caption}"
    is_wide = as_code and max(len(chip.text) for chip in chips) > 3
    return Card(lane, step, caption=caption, chips=chips, tone=tone, stacked=is_wide)


def _items(value: Json, word: Callable[[Json], str]) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}: {word(item)}" for key, item in value.items()]
    return list(map(word, value)) if isinstance(value, list | tuple) else []


def _word(value: Json) -> str:
    match value:
        case None | bool():
            return {None: "none", True: "yes", False: "no"}[value]
        case ["user" | "agent" | "assistant" | "call" | "result" | "error", str(text)]:
            return text  # A chip has no room for both a message's role and its text.
    return in_words(value)


def _legend(steps: Sequence[Step], left_out: int) -> Iterator[Key]:
    yield Key("card", "in its writer's colour when new")
    if any(step.touches.read for step in steps):
        yield Key("thread", "from read to write")
        yield Key("stale", "stale: it has changed")
    if any(step.touches.received for step in steps):
        yield Key("stale", "a message on its way")
    if any(step.touches.refused for step in steps):
        yield Key("dashed", "refused")
    if any(step.touches.read or step.touches.erased for step in steps):
        yield Key("lost", "erased", "write")
    if left_out:
        yield Key("dashed", "more in the snapshot below", f"+{left_out}")
