"""Lists that double, because a writer sent all that it read to a reducer that adds."""

from statelab.core.differences import Path, same, starts_with
from statelab.core.jsontext import Json
from statelab.traces.changes import pointer
from statelab.traces.log import Log
from statelab.traces.marks import Mark, Writer, sources_of
from statelab.traces.values import identity, is_number, item_id, member
from statelab.traces.words import gist, name


def check_repeat(
    log: Log, path: Path, mark: Mark, held: list[Json], added: list[Json], writer: Writer
) -> None:
    """Check a write that put `added` after the items that a list `held`."""
    if not 0 < len(held) < 2 * len(added):
        return
    whole = starts_with(added, held) or same(added[-len(held) :], held)
    # A writer may sort, filter or edit the list that it read. A message sent again gets a new id.
    old, new = ([member(item, "content") or item for item in items] for items in (held, added))
    again = range(len(held)) if whole else [n for n in sources_of(old, new) if n is not None]
    shared = {*map(identity, old)} & {*map(identity, new)}
    if not (whole or (shared and len(again) > max(len(held) // 2, 1))):
        return
    items, authors = [held[n] for n in again], dict.fromkeys(mark.part(n).by for n in again)
    own = all(by and (by.role or by.name) == (writer.role or writer.name) for by in authors)
    others = list(dict.fromkeys(by.name for by in authors if by and by.name != writer.name))
    values, exact = len(set(map(identity, items))), len(added) == len(items)
    if whole and None not in map(item_id, items):
        sure = not (own and exact)
    elif own and (exact or not whole):  # A loop or a later turn may log the same words again.
        return
    elif values == 1 and exact:
        if others and writer.is_reduced:
            why = f"{writer.name} added {gist(added)} to {name(path)}, which held just that."
            log.doubt(why, "Check that it sends only its new items.", "double_append", about=path)
        return
    elif own or exact:  # Chance does not repeat the work of several, or a list already doubled.
        sure = 1 < values < len(items) if own else len(authors) > 1
    else:
        sure = values > 1 or (
            writer.is_reduced and added[0] != added[-1] and not is_number(held[0])
        )
    report(log, path, [*others, writer.name], items, sure=sure and whole)


def report(log: Log, path: Path, actors: list[str], held: Json, *, sure: bool) -> None:
    text = f"{actors[-1]} repeated what {name(path)} already held: {gist(held)}."
    text += " If it only logs the same words again, all is well." * (not sure)
    log.find("duplicated", pointer(path), actors, text, None, "double_append", sure=sure)
