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
from statelab.traces import evidence
from statelab.traces.evidence import Relation, Sight
from statelab.traces.log import Log
from statelab.traces.marks import UNKNOWN, Erasure, Mark, Rewrite, Writer
from statelab.traces.values import identity, is_number, member, pointer
from statelab.traces.words import gist, loss, lost_part, name

OWN_KEYS = "Give each writer a key of its own, or save what each one read."
_IF_MEANT = "The trace does not show whether that was meant."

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
        latest, base, value = self._latest.get(path, (writer, UNKNOWN, UNKNOWN))
        if same(before, after):
            if (why := self._relate(latest, writer)).overlaps and same(value, after):
                self._doubt_same_change(path, base, (latest, value), (writer, after), why)
            return
        self._latest[path] = writer, before, after
        rewrite = self.accept(path, before, after, writer)
        for place, held, added in rewrite.appended:
            self.check_repeat(place, held, added, writer)
        # Each writer that overlapped gets a finding. A list that many filled in turn gets one.
        groups: dict[tuple[Path, Relation, Writer | None], list[Erasure]] = defaultdict(list)
        for erasure in () if meant else rewrite.erased:
            why = self._relate(erasure.by, writer)
            group = (path, why, erasure.by) if why.overlaps and path else (erasure.path, why, None)
            if evidence.is_suspect(erasure, why):
                groups[group].append(erasure)
        for (place, why, by), erased in groups.items():
            proved = why.sight is Sight.BLIND and evidence.loses_a_value(erased)
            if why.sight is Sight.RACED:
                proved = evidence.keeps_nothing(base if by == latest else UNKNOWN, before, after)
            self._report(place, erased, writer, why, before if by else None, proved=proved)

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
            if evidence.is_suspect(taken, why := self._relate(by, writer)):
                self._report(path[:-1], [taken], writer, why, None, proved=False)

    def collide(self, path: Path, base: Json, loser: Offer, winner: Offer, why: Relation) -> None:
        """Two writers each made a value from `base`, and only one value was kept."""
        (first, lost), (second, kept) = loser, winner
        mark, rewrite = Mark(), Rewrite(second)
        Rewrite(first).value(mark, base, lost, path)
        rewrite.value(mark, lost, kept, path)
        erased = [e for e in rewrite.erased if e.by == first]
        if not erased:
            self._doubt_same_change(path, base, loser, winner, why)
            return
        proved = evidence.loses_a_value(erased)
        if why.sight is Sight.MERGED:
            # Writes land in the order of their nodes' names, so a first one was kept by choice.
            proved = first.node <= second.node and evidence.loses_a_members_text(erased, path)
            if proved and all(erasure.undoes for erasure in erased):
                why = why._replace(topic="stale_copy")
        self._report(path, erased, second, why, lost, proved=proved)

    def check_repeat(self, path: Path, held: list[Json], added: list[Json], writer: Writer) -> None:
        """Report a write that appended most of the items that a list already `held`."""
        if len(held) >= 2 * len(added):
            return
        sent = set(map(_content, added))
        again = [n for n, item in enumerate(held) if _content(item) in sent]
        if 2 * len(again) <= len(held):
            return
        marks = self.mark(path).first(len(held))
        authors = dict.fromkeys(marks[n].by for n in again)
        # This is the effect of a node that returns the list that it read, and more, to a reducer.
        proved = (
            bool(writer.node)
            and starts_with(added, held)
            and not sent <= set(map(_content, held))
            and not any(map(is_number, held))
            and any(by is None or by.node != writer.node for by in authors)
        )
        items = gist([held[n] for n in again])
        if proved:
            text = f"{writer.name} appended all that {name(path)} held, and more. "
            text += f"These items are now there twice: {items}."
        elif self._is_new(("duplicated", path, writer.name)):
            text = f"{writer.name} repeated what {name(path)} already held: {items}. {_IF_MEANT}"
        else:
            return
        others = dict.fromkeys(by.name for by in authors if by and by.name != writer.name)
        by = [*others, writer.name]
        self.log.find("duplicated", pointer(path), by, text, None, "double_append", proved=proved)

    def _doubt_same_change(
        self, path: Path, base: Json, one: Offer, other: Offer, why: Relation
    ) -> None:
        """If two overlapping writers made the same change, and each meant to add, one is lost."""
        theirs = {change.path: change.after for change in diff(base, other[1], path)}
        for op, place, _, value in diff(base, one[1], path):
            if op != "remove" and same(theirs.get(place, ABSENT), value):
                second = "another " * (one[0].name == other[0].name) + other[0].name
                text = (
                    f"{one[0].name} and {second} both wrote {preview(value)} to {name(place)}. "
                    "If each made that from the same earlier value, one change is lost."
                )
                self.log.doubt(text, OWN_KEYS, why.topic, about=path[:1])

    def _report(
        self,
        path: Path,
        erased: list[Erasure],
        writer: Writer,
        why: Relation,
        earlier: Json,
        *,
        proved: bool,
    ) -> None:
        erased = [e for e in erased if e.how != "reordered"] or erased
        # In a loop the same two writers take turns, so a pair gets one finding per severity.
        pair = frozenset({erased[0].by, writer})
        if why.could_read and not self._is_new((path, pair, proved)):
            return
        lost = lost_part(erased, earlier, len(path))
        for key in reversed(() if why.could_read else path[1:]):
            lost, path = [lost] if isinstance(key, int) else {key: lost}, path[:-1]
        kind, text = loss(erased, lost, writer.name, why, proved=proved)
        text = text if proved else f"{text} {_IF_MEANT}"
        actors = [*dict.fromkeys(erasure.by.name for erasure in erased), writer.name]
        self.log.find(kind, pointer(path), actors, text, lost, why.topic, proved=proved)

    def _is_new(self, finding: Hashable) -> bool:
        is_new = finding not in self._reported
        self._reported.add(finding)
        return is_new


def _content(item: Json) -> str:
    """A message that is sent again gets a new id, so messages are compared by what they say."""
    return identity(member(item, "content") or item)
