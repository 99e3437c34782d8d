"""The one account of who wrote what, and who could have seen it. Every reader feeds one.

A reader says only how two of its writers stand to each other. What is lost, and how sure that
is, is decided here.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import reduce

from statelab.core.differences import Change, Path, diff, same, starts_with
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT, preview
from statelab.traces import findings
from statelab.traces.evidence import Relation, Weight, weigh
from statelab.traces.findings import name
from statelab.traces.log import Log
from statelab.traces.marks import UNKNOWN, Erasure, Mark, Rewrite, Writer, sources_of
from statelab.traces.values import as_list, as_object, as_text, identity, is_number, item_id

OWN_KEYS = "Give each writer a key of its own, or save what each one read."
OWN_ITEMS = "Check that it sends only its new items, and not the list that it read."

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
            self.check_repeat(place, held, added, writer)
        harmed: dict[tuple[Writer, Relation], list[Erasure]] = defaultdict(list)
        for erasure in () if meant else rewrite.erased:
            harmed[erasure.by, self._relate(erasure.by, writer)].append(erasure)
        # A list that many filled is one finding, with all their names.
        lists: dict[tuple[Path, Relation], list[Erasure]] = defaultdict(list)
        for (_, relation), erased in harmed.items():
            if relation.overlaps and path:
                self._judge(path, erased, before, after, writer, relation)
            else:
                for erasure in erased:
                    lists[erasure.path, relation].append(erasure)
        for (place, relation), erased in lists.items():
            self._judge(place, erased, None, None, writer, relation)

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
            self._judge(path[:-1], [taken], None, None, writer, self._relate(by, writer))

    def collide(
        self,
        path: Path,
        base: Json,
        loser: Offer,
        winner: Offer,
        relation: Relation,
        *,
        partial: bool = False,
    ) -> None:
        """Two writers each made a value from `base`, and only one value was kept.

        A `partial` value may leave out what it does not change.
        """
        (first, lost), (second, kept) = loser, winner
        mark, rewrite = Mark(), Rewrite(second)
        Rewrite(first).value(mark, base, lost, path)
        rewrite.value(mark, lost, kept, path)
        erased = [e for e in rewrite.erased if e.by == first]
        for index, erasure in enumerate(erased if partial else ()):
            listed = as_list(_part(lost, erasure.path[len(path) :]))
            if erasure.how == "restored" and not listed:
                erased[index] = erasure._replace(how="unsaid")
        if partial and erased and all(e.undoes and not e.is_item for e in erased):
            relation = relation._replace(topic="stale_copy")
        found = len(self.log.findings)
        self._judge(path, erased, lost, kept, second, relation, top=True)
        if found == len(self.log.findings):
            self._agree(path, base, loser, winner, relation)

    def check_repeat(self, path: Path, held: list[Json], added: list[Json], writer: Writer) -> None:
        """Check a write that put `added` after the items that a list `held`."""
        if not 0 < len(held) < 2 * len(added):
            return
        whole = starts_with(added, held) or same(added[-len(held) :], held)
        # A writer may sort, filter or edit the list that it read, and then send it all.
        again = range(len(held)) if whole else sorted({*sources_of(held, added)} - {None})
        if 2 * len(again) <= len(held) or not (whole or len(again) > 1):
            return
        marks, items = self.mark(path).first(len(held)), [held[index] for index in again]
        authors = dict.fromkeys(marks[index].by for index in again)
        own = all(by and (by.role or by.name) == (writer.role or writer.name) for by in authors)
        others = list(dict.fromkeys(by.name for by in authors if by and by.name != writer.name))
        values, exact = len(set(map(identity, items))), len(added) == len(items)
        if all(item_id(item) is not None for item in items):
            sure = whole
        elif own and (exact or not whole):  # A loop or a later turn may log the same words again.
            return
        elif exact and values == 1:
            if others:
                why = f"{writer.name} added {preview(added)} to {name(path)}, which held just that."
                self.log.doubt(why, OWN_ITEMS, "double_append", about=path)
            return
        elif own:
            sure = 1 < values < len(items)
        elif exact:
            sure = whole and len(authors) > 1
        else:
            sure = whole and not (values == 1 and (added[0] == added[-1] or is_number(added[0])))
        self.log.find(findings.duplicated(path, others, writer.name, items, sure=sure))

    def _agree(self, path: Path, base: Json, one: Offer, other: Offer, why: Relation) -> None:
        """If two overlapping writers made the same change, and each meant to add, one is lost."""
        theirs = {change.path: change.after for change in diff(base, other[1], path)}
        for _, place, was, value in diff(base, one[1], path):
            is_item = bool(place) and isinstance(place[-1], int)
            if same(theirs.get(place, ABSENT), value) and _adds(was, [value] if is_item else value):
                deed = f"added {preview(value)} to" if is_item else f"wrote {preview(value)} to"
                self.log.doubt(
                    f"{findings.both(one[0], other[0])} {deed} {name(place[:-1] if is_item else place)}. "
                    "If each made that from the same earlier value, one change is lost.",
                    OWN_KEYS,
                    why.topic,
                    about=path[:1],
                )
                return

    def _judge(
        self,
        path: Path,
        erased: list[Erasure],
        earlier: Json,
        later: Json,
        writer: Writer,
        relation: Relation,
        *,
        top: bool = False,
    ) -> None:
        weights = weigh(erased, relation.sight, earlier, later)
        weight = max(weights, default=Weight.NONE)
        erased = [e for e, each in zip(erased, weights, strict=True) if each > Weight.NONE]
        erased = [e for e in erased if e.how not in ("unsaid", "reordered")] or erased
        if weight is Weight.POSSIBLE:
            why = findings.perhaps_lost(erased[0], writer, relation)
            advice = OWN_KEYS if relation.overlaps else "Let the agent suggest, and not replace."
            self.log.doubt(why, advice, relation.topic, about=path[:1])
        elif erased:
            # In a loop the same two lanes take turns, and the dump does not mark the rounds.
            pair = path, weight, frozenset({erased[0].by, writer})
            if top or not relation.overlaps or pair not in self._reported:
                self._reported.add(pair)
                lost = findings.lost_part(erased, earlier, len(path))
                for key in reversed(path[1:] if top else ()):
                    lost, path = {key: lost}, path[:-1]
                sure = weight is Weight.PROVED
                self.log.find(findings.loss(path, erased, lost, writer, relation, sure=sure))


def _part(value: Json, path: Path) -> Json:
    return reduce(lambda parent, key: as_object(parent).get(str(key)), path, value)


def _adds(was: Json, value: Json) -> bool:
    """Whether it could be a count, a collection or a longer text, and not only a flag or a label."""
    if isinstance(value, dict):
        return any(_adds(None, part) for part in value.values())
    if isinstance(value, str):
        return value.isdecimal() or bool(as_text(was) and value.startswith(was))
    if isinstance(value, list):  # Two writes of one id are one item.
        return any(item_id(item) is None for item in value) or len(value) < len(as_list(was))
    return is_number(value) and (bool(value) or was is not None)
