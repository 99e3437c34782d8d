"""Tell which files belong to one learner. In doubt, files stay apart, and the teacher is told."""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from statelab.core.errors import quote
from statelab.core.words import listing, shorten
from statelab.course.handin import HandIn, Person, folded
from statelab.course.submissions import Account, Submission

#: Fewer answers than this are often equal by chance, unless one of them is code.
_TELLING_ANSWERS = 3
_NAMES_IN_A_NOTE = 3

#: Something that a file says about its learner: its kind, and then its value.
_Clue = tuple[str, ...]


@dataclass(eq=False)
class Learner:
    files: list[Submission] = field(default_factory=list)
    #: What the teacher should know about who this is.
    notes: list[str] = field(default_factory=list)

    @property
    def hand_ins(self) -> list[HandIn]:
        return [file.hand_in for file in self.files if file.hand_in]

    @property
    def people(self) -> list[Person]:
        """The person that each hand-in names."""
        return [hand_in.person for hand_in in self.hand_ins]

    @property
    def name(self) -> str:
        return shorten(next((each.name for each in self.people if each.name), ""), 200)

    @property
    def student_id(self) -> str:
        return shorten(next(iter(self.student_ids), ""), 200)

    @property
    def student_ids(self) -> list[str]:
        return _distinct(each.student_id for each in self.people if each.has_id)


def learners_of(files: Sequence[Submission]) -> list[Learner]:
    """The learners, in the order of their first files."""
    files = _with_accounts_confirmed(files)
    known: defaultdict[_Clue, set[Learner]] = defaultdict(set)
    owners: dict[int, Learner] = {}
    # Files that say most about their learner come first, so that the others find all candidates.
    for number, file in sorted(enumerate(files), key=lambda pair: _vagueness(pair[1])):
        learner = owners[number] = _owner(file, known) or Learner()
        learner.files.append(file)
        for clue in _clues(file):
            known[clue].add(learner)
    learners = list(dict.fromkeys(owners[number] for number in range(len(files))))
    _note_doubts([learner for learner in learners if learner.hand_ins])
    _note_copies(learners)
    return learners


def _with_accounts_confirmed(files: Sequence[Submission]) -> list[Submission]:
    """Mark every account in an export as certain, if one file proves that export's origin."""

    def proves_it(account: Account, hand_in: HandIn | None) -> bool:
        # Canvas begins a file's name with the learner's name, as in "lovelaceada".
        in_file_name = sorted(folded(account.who.rpartition("_")[0]))
        typed = sorted("".join(hand_in.person.words)) if hand_in else []
        return account.is_sure or (bool(typed) and typed == in_file_name)

    exports = {f.account.export for f in files if f.account and proves_it(f.account, f.hand_in)}
    return [
        file._replace(account=file.account._replace(is_sure=True))
        if file.account and file.account.export in exports
        else file
        for file in files
    ]


def _vagueness(file: Submission) -> tuple[bool, ...]:
    return not file.hand_in, not file.account, not (file.hand_in and file.hand_in.person.has_id)


def _clues(file: Submission) -> Iterator[_Clue]:
    """Yield what a file says about its learner, the most reliable clue first."""
    if file.account:
        yield "account", file.account.scope, file.account.who
    if file.hand_in and file.hand_in.person.has_id:
        yield "id", folded(file.hand_in.person.student_id)
    if file.hand_in and file.hand_in.person.name:
        yield "name", folded(file.hand_in.person.name)


def _owner(file: Submission, known: dict[_Clue, set[Learner]]) -> Learner | None:
    for clue in _clues(file):
        candidates = known.get(clue, set())
        is_proof = not file.hand_in or (file.account and file.account.is_sure)
        if not (clue[0] == "account" and is_proof):
            candidates = {learner for learner in candidates if _may_own(learner, file)}
        if len(candidates) == 1:
            return next(iter(candidates))
    return None


def _may_own(learner: Learner, file: Submission) -> bool:
    mine, others = file.account, (other.account for other in learner.files if other.account)
    if mine and any(mine.scope == other.scope and mine.who != other.who for other in others):
        return False
    return not file.hand_in or all(map(file.hand_in.person.may_be, learner.people))


def _note_doubts(learners: Sequence[Learner]) -> None:
    ids = Counter(folded(each) for learner in learners for each in learner.student_ids)
    names = Counter(folded(learner.name) for learner in learners if learner.name)
    for learner in learners:
        people, notes = learner.people, learner.notes
        if len(people) > 1:
            notes.append(f"Merged {len(people)} hand-ins.")
        given = {"names": _distinct(p.name for p in people), "student IDs": learner.student_ids}
        for noun, texts in given.items():
            if len(texts) > 1:
                notes.append(f"They give the {noun} {listing(map(quote, texts))}.")
        if any(ids[folded(each)] > 1 for each in learner.student_ids):
            notes.append("Another learner gave the same student ID.")
        elif not learner.student_id and names[folded(learner.name)] > 1:
            notes.append("Another learner gave the same name.")
        if not learner.student_id:
            if typed := next((person.student_id for person in people if person.student_id), ""):
                notes.append(f"No student ID: they typed {quote(typed)}.")
            elif ids:
                notes.append("No student ID.")


def _note_copies(learners: Sequence[Learner]) -> None:
    """Add a note to learners whose work is exactly equal. A note never changes a mark."""
    sharers: defaultdict[tuple[str, Hashable], dict[Learner, None]] = defaultdict(dict)
    for learner in learners:
        for hand_in in learner.hand_ins:
            for evidence in _evidence_in(hand_in):
                sharers[evidence][learner] = None
    noted: set[tuple[Learner, str]] = set()
    for (fact, _), group in sharers.items():
        for learner in group if len(group) > 1 else ():
            if (learner, fact) not in noted:
                noted.add((learner, fact))
                others = islice(
                    (other for other in group if other is not learner), _NAMES_IN_A_NOTE
                )
                names = [shorten(other.name or other.files[0].file, 40) for other in others]
                if more := len(group) - 1 - len(names):
                    names.append(f"{more:,} more")
                learner.notes.append(f"{fact} {listing(names)}.")


def _evidence_in(hand_in: HandIn) -> Iterator[tuple[str, Hashable]]:
    """Values that two people seldom share by chance, each with the words that report it."""
    answers = hand_in.answers
    has_code = any(isinstance(answer, str) and "\n" in answer for answer in answers.values())
    if has_code or len(answers) >= _TELLING_ANSWERS:
        yield "Gave exactly the same answers as", json.dumps(answers, sort_keys=True)
    for tries in hand_in.tries:
        yield "Began a challenge in the same millisecond as", (tries.challenge, tries.began)


def _distinct(texts: Iterable[str]) -> list[str]:
    return list({folded(text): text for text in texts if text}.values())
