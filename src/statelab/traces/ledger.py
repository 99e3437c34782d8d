"""Who wrote each part of the state, and what each new write erases or repeats.

A framework's reader enters the writes, and says how two of its writers relate. The ledger
decides what is lost.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import reduce

from statelab.core.differences import Change, Path, diff, same, starts_with
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT, preview
from statelab.traces.evidence import ONE_STEP, PERHAPS_CHOSEN, Relation, Versions, Weight, weigh
from statelab.traces.log import Log
from statelab.traces.marks import UNKNOWN, Erasure, Mark, Rewrite, Writer
from statelab.traces.values import as_list, as_text, identity, is_number, item_id, member, pointer
from statelab.traces.words import gist, loss, lost_part, name, perhaps_lost

OWN_KEYS = "Give each writer a key of its own, or save what each one read."
_ONE_LOST = "If each made that from the same earlier value, one change is lost."
_IN_TURN: Versions = None, None, None

#: A writer, and the value that it sent.
Offer = tuple[Writer, Json]


class Ledger:
    def __init__(self, log: Log, relate: Callable[[Writer, Writer], Relation]) -> None:
        self.log = log
        self._relate = relate
        self._root = Mark()
        self._reported: dict[Hashable, Weight] = {}
        #: The latest write that changed each place: its writer, what it found and what it left.
        self._latest: dict[Path, tuple[Writer, Json, Json]] = {}

    def mark(self, path: Path) -> Mark:
        return reduce(Mark.part, path, self._root)

    def forget(self) -> None:
        """Forget who wrote the present state, so that replacing it is no loss."""
        self._root, self._latest = Mark(), {}

    def accept(self, path: Path, before: Json, after: Json, writer: Writer) -> Rewrite:
        """Enter a write without judging it."""
        rewrite = Rewrite(writer)
        rewrite.value(self.mark(path), before, after, path)
        return rewrite

    def write(
        self, path: Path, before: Json, after: Json, writer: Writer, *, meant: bool = False
    ) -> None:
        """Enter and judge a write. If what it erases is plainly `meant`, only repeats count."""
        if same(before, after):
            first, base, value = self._latest.get(path, (writer, after, after))
            if (why := self._relate(first, writer)).overlaps and same(value, after):
                self._agree(path, base, (first, value), (writer, after), why)
            return
        base = self._latest[path][1] if path in self._latest else UNKNOWN
        self._latest[path] = writer, before, after
        rewrite = self.accept(path, before, after, writer)
        for place, held, added in rewrite.appended:
            self.check_repeat(place, held, added, writer)
        harmed: dict[tuple[Writer, Relation], list[Erasure]] = defaultdict(list)
        for erasure in () if meant else rewrite.erased:
            harmed[erasure.by, self._relate(erasure.by, writer)].append(erasure)
        # A list that many filled is one finding, with all their names.
        lists: dict[tuple[Path, Relation], list[Erasure]] = defaultdict(list)
        for (_, relation), erased in harmed.items():
            if relation.overlaps and path:
                self._judge(path, erased, writer, relation, (base, before, after))
            else:
                for erasure in erased:
                    lists[erasure.path, relation].append(erasure)
        for (place, relation), erased in lists.items():
            self._judge(place, erased, writer, relation, _IN_TURN)

    def change(self, change: Change, writer: Writer, *, moved: bool) -> None:
        """Enter one operation of a patch. If it removes a value, that may only have `moved`."""
        op, path, before, after = change
        if op == "replace" or not isinstance(index := path[-1], int):
            old, new = ABSENT if op == "add" else before, ABSENT if op == "remove" else after
            self.write(path, old, new, writer, meant=op == "add" or moved)
            return
        parent = self.mark(path[:-1])
        if op == "add":
            parent.first(index).insert(index, Mark(writer, ABSENT))
            return
        authors = dict.fromkeys(parent.first(index + 1).pop(index).writers())
        parent.taken[identity(before)] = writer
        for by in () if moved else authors:
            taken = Erasure("taken", path[:-1], by, before, ABSENT, UNKNOWN)
            self._judge(path[:-1], [taken], writer, self._relate(by, writer), _IN_TURN)

    def collide(self, path: Path, base: Json, loser: Offer, winner: Offer, why: Relation) -> None:
        """Two writers each made a value from `base`, and only one value was kept."""
        (first, lost), (second, kept) = loser, winner
        mark, rewrite = Mark(), Rewrite(second)
        Rewrite(first).value(mark, base, lost, path)
        rewrite.value(mark, lost, kept, path)
        erased = [e for e in rewrite.erased if e.by == first]
        if why.topic == "shared_key" and erased:
            if all(e.how == "restored" for e in erased):
                why = PERHAPS_CHOSEN  # A write to a reducer may leave out what it does not change.
            elif all(e.undoes and not e.is_item and e.path[1:] for e in erased):
                why = ONE_STEP._replace(topic="stale_copy")  # An untouched copy undid an edit.
        found = len(self.log.findings)
        self._judge(path, erased, second, why, (base, lost, kept))
        if found == len(self.log.findings):
            self._agree(path, base, loser, winner, why)

    def check_repeat(self, path: Path, held: list[Json], added: list[Json], writer: Writer) -> None:
        """Check a write that put `added` after the items that a list `held`."""
        if not 0 < len(held) < 2 * len(added):
            return
        whole = starts_with(added, held) or same(added[-len(held) :], held)
        # A writer may sort or filter the list that it read, and a message sent again gets a new id.
        sent = {identity(member(item, "content") or item) for item in added}
        again = [n for n, old in enumerate(held) if identity(member(old, "content") or old) in sent]
        if not whole and len(again) <= max(len(held) // 2, 1):
            return
        items, marks = [held[n] for n in again], self.mark(path).first(len(held))
        authors = dict.fromkeys(marks[n].by for n in again)
        own = all(by and (by.role or by.name) == (writer.role or writer.name) for by in authors)
        others = list(dict.fromkeys(by.name for by in authors if by and by.name != writer.name))
        distinct, adds_more = len(set(map(identity, items))), len(added) > len(items)
        has_ids = whole and None not in map(item_id, items)
        if not has_ids and own and not (whole and adds_more):
            return  # A loop or a later turn may log the same words again.
        if not (has_ids or distinct > 1 or adds_more):
            if others and writer.is_reduced:
                why = f"{writer.name} added {gist(added)} to {name(path)}, which held just that."
                self.log.doubt(why, "Check that it sends only new items.", "double_append", path)
            return
        if has_ids:
            proved = adds_more or not own
        elif own:  # The list was doubled before, and now it is doubled again.
            proved = 1 < distinct < len(items)
        else:  # One number or word may come again by chance, unless a reducer adds others after it.
            chance = is_number(held[0]) or added[0] == added[-1] or not writer.is_reduced
            proved = whole and adds_more and (distinct > 1 or not chance)
        text = f"{writer.name} repeated what {name(path)} already held: {gist(items)}."
        text += " If it only logs the same words again, all is well." * (not proved)
        by = [*others, writer.name]
        self.log.find("duplicated", pointer(path), by, text, None, "double_append", proved=proved)

    def _agree(self, path: Path, base: Json, one: Offer, other: Offer, why: Relation) -> None:
        """If two overlapping writers made the same change, and each meant to add, one is lost."""
        theirs = {change.path: change.after for change in diff(base, other[1], path)}
        for op, place, was, value in diff(base, one[1], path):
            agreed, deed = same(theirs.get(place, ABSENT), value), "wrote"
            if op == "add" and isinstance(place[-1], int):
                place, value, deed = place[:-1], [value], "added"
            if agreed and _may_add(was, value):
                second = "another " * (one[0].name == other[0].name) + other[0].name
                text = f"{one[0].name} and {second} both {deed} {preview(value)} to {name(place)}. "
                self.log.doubt(text + _ONE_LOST, OWN_KEYS, why.topic, about=path[:1])

    def _judge(
        self, path: Path, erased: list[Erasure], writer: Writer, why: Relation, versions: Versions
    ) -> None:
        """Report what a write erased."""
        weights = weigh(erased, why.sight, versions) if erased else []
        weight = max(weights, default=Weight.NONE)
        erased = [e for e, each in zip(erased, weights, strict=True) if each > Weight.NONE]
        erased = [e for e in erased if e.how != "reordered"] or erased
        advice = OWN_KEYS if why.overlaps else "Let the agent suggest, and not replace."
        if weight is Weight.POSSIBLE and (advice, path[:1]) not in self.log.doubts:
            text = perhaps_lost(erased[0], writer.name, why)
            self.log.doubt(text, advice, why.topic, about=path[:1])
        if weight <= Weight.POSSIBLE:
            return
        # In a loop the same two writers take turns, so each pair is reported once.
        pair = path, frozenset({erased[0].by, writer})
        if why.overlaps and why.sight.could_read and weight <= self._reported.get(pair, 0):
            return
        self._reported[pair] = weight
        lost, proved = lost_part(erased, versions[1], len(path)), weight is Weight.PROVED
        for key in reversed(() if why.sight.could_read else path[1:]):
            lost, path = [lost] if isinstance(key, int) else {key: lost}, path[:-1]
        kind, text = loss(erased, lost, writer.name, why)
        text += " If that was meant, all is well." * (not proved)
        actors = [*dict.fromkeys(erasure.by.name for erasure in erased), writer.name]
        self.log.find(kind, pointer(path), actors, text, lost, why.topic, proved=proved)


def _may_add(was: Json, value: Json) -> bool:
    """Whether a value could be a count, a collection or a longer text, and not a flag or label."""
    if isinstance(value, dict):
        return any(_may_add(None, part) for part in value.values())
    if isinstance(value, str):
        return value.isdecimal() or bool(as_text(was) and value.startswith(was))
    if isinstance(value, list):  # Two writes of one id are one item.
        return None in map(item_id, value) or len(value) < len(as_list(was))
    return is_number(value) and (bool(value) or was is not None)
