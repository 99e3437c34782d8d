"""What a person would see: the counter, each worker's copy of it, and the log."""

from collections.abc import Iterator, Mapping
from typing import Any

from statelab import Item, ItemList, Moment, Number, Thing


def counter_and_log(deltas: Mapping[str, int], *, retries: bool) -> list[Thing]:
    def against_the_total(items: list[Item], now: Moment) -> Iterator[Item]:
        """The log shows which commits were lost, so the counter shows only what they add up to."""
        if now.snapshot["store"] is None:
            yield Item("–", note="crashed")
            return
        counter = next(item for item in items if item.mark != "lost")
        missing = sum(deltas.get(now.steps[n].actor, 0) for n in {*now.lost, *dropped(now)})
        if missing:
            yield counter._replace(
                mark="wrong", note=f"should be {_number(counter.value + missing)}"
            )
        else:
            yield counter._replace(mark="", note=f"revision {now.snapshot['store']['revision']}")

    def event(entry: Mapping[str, Any]) -> str:
        if entry["kind"] == "compensation":
            return f"Undo: {_number(entry['value'])}"
        delta = deltas[entry["actor"]]
        change = f"adds {delta}" if delta >= 0 else f"subtracts {-delta}"
        return f"{entry['actor'].upper()} {change}, writes {_number(entry['value'])}"

    def with_losses(items: list[Item], now: Moment) -> list[Item]:
        rows = [item._replace(mark="lost") if item.step in now.lost else item for item in items]
        for number in dropped(now):
            text = f"{now.steps[number].actor.upper()} is refused, gives up"
            rows.append(Item(text, mark="lost", step=number))
        return sorted(rows, key=lambda row: row.step)

    def dropped(now: Moment) -> list[int]:
        refused = (step for step in now.steps if step.touches.refused and step.actor in deltas)
        return [] if retries else [step.number for step in refused]

    copies = [Number("store/value", f"{w.upper()}'s copy", seen_by=w) for w in deltas]
    half = (len(copies) + 1) // 2
    return [
        *copies[:half],
        Number("store/value", "Counter", adjust=against_the_total),
        *copies[half:],
        ItemList("log", "Log", words=event, adjust=with_losses),
    ]


def _number(number: int) -> str:
    return str(number).replace("-", "−")
