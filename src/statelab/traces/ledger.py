"""The one account of who wrote what, and who could have seen it. Every reader feeds one.

A reader says only how two of its writers stand to each other. What is lost, and how sure that
is, is decided here.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import reduce

from statelab.core.differences import Change, Path, diff, same
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT, preview
from statelab.traces.changes import pointer
from statelab.traces.evidence import Relation, Weight, may_add, weigh
from statelab.traces.log import Log
from statelab.traces.marks import UNKNOWN, Erasure, Mark, Rewrite, Writer
from statelab.traces.repeats import check_repeat
from statelab.traces.values import as_list, as_object, identity
from statelab.traces.words import loss, lost_part, name, perhaps_lost

OWN_KEYS = "Give each writer a key of its own, or save what each one read."
_ONE_LOST = "If each made that from the same earlier value, one change is lost."

#: A writer, and the value that it sent.
Offer = tuple[Writer, Json]


class Ledger:
    def __init__(self, log: Log, relate: Callable[[Writer, Writer], Relation]) -> None:
        self.log = log
        self._relate = relate
        self._root = Mark()
        self._reported: set[Hashable] = set()
        #: The latest write that changed each place: its writer, what it found and what it left.
        self._latest: dict[Path, tuple[Writer, Json, Json]] = {}

    def mark(self, path: Path) -> Mark:
        return reduce(Mark.part, path, self._root)

    def forget(self) -> None:
        """What is in the state now is nobody's to lose."""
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
        self._latest[path] = writer, before, after
        rewrite = self.accept(path, before, after, writer)
        for place, held, added in rewrite.appended:
            check_repeat(self.log, place, self.mark(place), held, added, writer)
        harmed: dict[tuple[Writer, Relation], list[Erasure]] = defaultdict(list)
        for erasure in () if meant else rewrite.erased:
            harmed[erasure.by, self._relate(erasure.by, writer)].append(erasure)
        # A list that many filled is one finding, with all their names.
        lists: dict[tuple[Path, Relation], list[Erasure]] = defaultdict(list)
        for (_, relation), erased in harmed.items():
            if relation.overlaps and path:
                self._judge(path, erased, writer, relation, before, after)
            else:
                for erasure in erased:
                    lists[erasure.path, relation].append(erasure)
        for (place, relation), erased in lists.items():
            self._judge(place, erased, writer, relation)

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
            self._judge(path[:-1], [taken], writer, self._relate(by, writer))

    def collide(self, path: Path, base: Json, loser: Offer, winner: Offer, why: Relation) -> None:
        """Two writers each made a value from `base`, and only one value was kept."""
        (first, lost), (second, kept) = loser, winner
        mark, rewrite = Mark(), Rewrite(second)
        Rewrite(first).value(mark, base, lost, path)
        rewrite.value(mark, lost, kept, path)
        erased = [e for e in rewrite.erased if e.by == first]
        if why.topic == "shared_key":  # A write to a reducer may leave out what it does not change.
            erased = [_unsaid(e, lost, len(path)) if e.how == "restored" else e for e in erased]
            if erased and all(e.undoes and not e.is_item for e in erased):
                why = why._replace(topic="stale_copy")
        found = len(self.log.findings)
        self._judge(path, erased, second, why, lost, kept)
        if found == len(self.log.findings):
            self._agree(path, base, loser, winner, why)

    def _agree(self, path: Path, base: Json, one: Offer, other: Offer, why: Relation) -> None:
        """If two overlapping writers made the same change, and each meant to add, one is lost."""
        theirs = {change.path: change.after for change in diff(base, other[1], path)}
        for op, place, was, value in diff(base, one[1], path):
            agreed, deed = same(theirs.get(place, ABSENT), value), "wrote"
            if op == "add" and isinstance(place[-1], int):
                place, value, deed = place[:-1], [value], "added"
            if agreed and may_add(was, value):
                second = "another " * (one[0].name == other[0].name) + other[0].name
                text = f"{one[0].name} and {second} both {deed} {preview(value)} to {name(place)}. "
                self.log.doubt(text + _ONE_LOST, OWN_KEYS, why.topic, about=path[:1])

    def _judge(
        self, path: Path, erased: list[Erasure], writer: Writer, why: Relation, *values: Json
    ) -> None:
        """The `values` are the earlier and the later one, if the writers overlapped."""
        earlier, later = values or (None, None)
        weights = weigh(erased, why.sight, earlier, later)
        weight = max(weights, default=Weight.NONE)
        erased = [e for e, each in zip(erased, weights, strict=True) if each > Weight.NONE]
        erased = [e for e in erased if e.how not in ("unsaid", "reordered")] or erased
        if weight is Weight.POSSIBLE:
            text = perhaps_lost(erased[0], writer.name, why)
            advice = OWN_KEYS if why.overlaps else "Let the agent suggest, and not replace."
            self.log.doubt(text, advice, why.topic, about=path[:1])
        if weight <= Weight.POSSIBLE:
            return
        # In a loop the same two lanes take turns, and the dump does not mark the rounds.
        pair = path, weight, frozenset({erased[0].by, writer})
        if why.overlaps and why.sight.could_read and pair in self._reported:
            return
        self._reported.add(pair)
        lost, sure = lost_part(erased, earlier, len(path)), weight is Weight.PROVED
        for key in reversed(() if why.sight.could_read else path[1:]):
            lost, path = [lost] if isinstance(key, int) else {key: lost}, path[:-1]
        kind, text = loss(erased, lost, writer.name, why)
        text += " If that was meant, all is well." * (not sure)
        actors = [*dict.fromkeys(erasure.by.name for erasure in erased), writer.name]
        self.log.find(kind, pointer(path), actors, text, lost, why.topic, sure=sure)


def _unsaid(restored: Erasure, sent: Json, depth: int) -> Erasure:
    """Only a list with other items in it shows that its writer took one out."""
    part = reduce(lambda value, key: as_object(value).get(str(key)), restored.path[depth:], sent)
    return restored if as_list(part) else restored._replace(how="unsaid")
