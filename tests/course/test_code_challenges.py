import re

import pytest

from statelab.core.errors import StatelabError
from statelab.course.code import trials
from statelab.course.code.trials import fault_in, flaws, run_trials
from statelab.course.content import read_content
from statelab.course.grading import judge
from statelab.programs.mistakes import ProgramError
from statelab.programs.runtime import hooks
from tests.course.built_in import CHALLENGES, CONTENT, DOCS, LABS
from tests.saving import ENCODINGS

MANUAL = (DOCS / "challenges.md").read_text("utf-8")
PROGRAM = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]
ENTRY = re.search(r'\[\[challenges]]\nid = "count-the-cost".*?(?=```)', MANUAL, re.S)[0]
ADD = 'await world.update("spent", lambda spent: spent + cost)'
#: Of the answer, in the whole program.
FIRST_LINE = 13


@pytest.fixture
def written(tmp_path):
    """The manual's challenge, with some of its text replaced."""

    def read(old="", new="", save=str.encode):
        assert old in PROGRAM + ENTRY
        (tmp_path / "challenges").mkdir(exist_ok=True)
        (tmp_path / "challenges/count-the-cost.py").write_bytes(save(PROGRAM.replace(old, new)))
        (tmp_path / "lab.toml").write_text(ENTRY.replace(old, new))
        return read_content(tmp_path, LABS["counter"], CONTENT["counter"]).challenges[-1]

    return read


def tool(*lines, before=""):
    return before + "\n    ".join(["async def tool(cost):", *lines])


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (tool("await buy(cost)", ADD), ""),
        (tool("await buy(cost)", ADD).replace("    ", "\t").replace("\n", "\r\n"), ""),
        (tool("await buy(cost)", "await add(cost)", before=f"async def add(cost): {ADD}\n"), ""),
        (tool("pass"), "Buy each thing once."),
        (tool(ADD), "Buy each thing once."),
        (tool("await buy(cost)", 'await world.put("spent", 80)'), "A purchase was not counted."),
        (tool("await buy(cost)", 'await world.put("spent", sum(COSTS))'), "A raised NameError"),
        (tool('await world.wait("spent", bool)'), "Nobody can move."),
        (tool('async with world.lock("all"):', "    await buy(cost)", f"    {ADD}"), "The checks"),
        (tool("await buy(cost)", before="sum = lambda costs: 0\nCOSTS = []\n"), "A purchase was"),
        (tool("pass", before="def counts_every_purchase(state): pass\n"), "Buy each thing once."),
        (tool("k[:] = [cost]", "await buy(cost)", "cost, = k", ADD, before="k = []\n"), "A purch"),
        (tool('while not await world.get("spent"):', "    pass"), "A has taken 100 steps"),
    ],
)
def test_only_an_answer_that_does_the_work_passes(written, answer, reason, monkeypatch):
    monkeypatch.setattr(trials, "MAX_STATES", 300)
    fault = fault_in(written(), answer)
    assert fault.startswith(reason)
    assert bool(fault) == bool(reason)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("await buy(cost", "SyntaxError"),
        ('world.put("spent", 1)', "does nothing until it is awaited"),
        ('await world.get("spend")', "no key .spend"),
        ("while True: pass", "endless loop"),
        ("import asyncio", "imports nothing"),
        ("await world.think()", "Only the fixed code does slow work"),
        ('await world.send("receipts", cost)', "Only the fixed code may touch receipts"),
        ('await world.read("spent")', "without world.read"),
        ("world.send = print", "cannot change an attribute"),
        ("world._at_end.clear()", "cannot use ._at_end"),
        ('world.start("d", buy, 1)', "cannot use .start"),
        ('getattr(buy, "x")', "cannot use the name getattr"),
    ],
)
def test_a_mistake_is_given_its_line_in_the_whole_program(written, line, message, monkeypatch):
    if message == "endless loop":
        monkeypatch.setattr(hooks, "MAX_SECONDS", 0.05)
    challenge = written("overlap =", 'forbid = ["read"]\noverlap =')
    with pytest.raises(ProgramError, match=message) as raised:
        list(run_trials(challenge, tool("await buy(cost)", line)))
    assert raised.value.mistake.line == FIRST_LINE + 2


@pytest.mark.parametrize("answer", ["", "def tool(cost): pass", "async def tool(): pass"])
def test_the_function_must_keep_its_first_line(written, answer):
    assert fault_in(written(), answer).endswith("as it was: async def tool(cost):")


def test_slow_work_can_be_neither_left_out_nor_done_for_show():
    challenge = CONTENT["counter"].challenges[-1]
    solution, counting = challenge.program.solution, "await count_words(page)"
    skipped = solution.replace(counting, "len(page.split())")
    assert fault_in(challenge, skipped) == "A finished without doing its slow work."
    twice = solution.replace(counting, f"{counting} and {counting}")
    assert fault_in(challenge, twice) == "A did slow work 2 times, and this challenge allows 1."
    looks_first = 'if page in (await world.get("tally"))["pages"]: return\n    words ='
    assert fault_in(challenge, solution.replace("words =", looks_first, 1)) == ""


#: Ways to keep a list `kept`: the code before the function, its last parameter, its first line.
MEMORIES = {
    "global": ("kept = []", "", "pass"),
    "rebound global": ("kept = ()", "", "global kept; kept = [*kept]"),
    "default argument": ("", ", kept=[]", "pass"),
    "class attribute": ("class Memory: kept = []", "", "kept = Memory.kept"),
    "closure": ("recall = (lambda items: lambda: items)([])", "", "kept = recall()"),
    "generator": ("same = (k for k in [[]] * 99)", "", "kept = next(same)"),
}


@pytest.mark.parametrize("memory", MEMORIES)
def test_an_answer_loses_its_memory_at_a_crash(memory):
    challenge, _ = CHALLENGES["sent-twice/charge-once"]
    before, parameter, first = MEMORIES[memory]
    answer = f"""{before}
async def fulfil(order, price{parameter}):
    {first}
    if order not in kept:
        await charge(order, price)
        kept.append(order)
    await email(order, await write_receipt(), key=order)
"""
    assert fault_in(challenge, answer) == "Charge each order once."
    with_a_key = answer.replace("charge(order, price)", "charge(order, price, key=order)")
    assert fault_in(challenge, with_a_key) == ""


def test_a_crash_takes_the_memory_of_its_own_actor_alone(written):
    ending = PROGRAM[PROGRAM.index("world.start(") :]
    challenge = written(ending, 'world.start(name, tool, cost, crashes=int(name == "a"))\n')
    answer = tool("notes[cost] = 1", "await buy(cost)", "assert notes[cost]", before="notes = {}\n")
    assert next(run_trials(challenge, answer)).reason == ""


def test_at_the_bound_on_states_nothing_is_solved(written, monkeypatch):
    monkeypatch.setattr(trials, "MAX_STATES", 10)
    assert list(flaws(written())) == [
        "the solution fails: There are too many states. Make each variable that you change local. "
        "Take fewer steps."
    ]


def test_the_key_names_an_answer_that_should_not_pass(written):
    wrong = f"# region wrong\n{tool('await buy(cost)', ADD)}\n# endregion\n# region solution"
    assert list(flaws(written("# region solution", wrong))) == ["wrong answer 1 passes"]
    assert list(flaws(written('await world.put("spent", spent + cost)', ADD))) == [
        "the starter passes"
    ]


def test_the_judge_of_files_and_links_runs_no_code(written):
    challenge = written()
    with pytest.raises(StatelabError, match="only when someone asks"):
        judge(challenge, LABS["counter"], challenge.program.solution)


def test_only_a_change_to_the_rules_makes_a_new_edition(written):
    edition = written().edition
    for old, new in [
        ("Buy each thing once.", "No."),
        ("async def buy(cost):", '# The shop.\nasync def buy( cost ):\n    """Slow."""'),
        ("Three tools", "More"),
        ("lambda spent: spent", "lambda old: old"),
    ]:
        assert written(old, new).edition == edition
    for old, new in [("[30, 50]", "[30, 51]"), ("45", "46"), ("== sum", "<= sum")]:
        assert written(old, new).edition != edition


@pytest.mark.parametrize("how", ["BOM", "UTF-16"])
def test_the_file_reads_however_it_was_saved(written, how):
    assert written(save=ENCODINGS[how]) == written()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"count-the-cost"', '"other"', "Cannot read .*other.py"),
        ("region solution", "region solutoin", "no region .solutoin.*solution"),
        ("region solution", "region wrong", "one # region solution"),
        ("# endregion\n\n# region", "# region", "End it with # endregion"),
        ("# region solution", "x = 1\n# region solution", "between two regions"),
        ("async def buy(cost):", "async def buy(cost)", "line 8: This is not valid Python"),
        ("{ COSTS", "{ COST", "no line COST = .*COSTS"),
        ("{ COSTS = [10, 20, 45] }", "{}", "two or more trials that differ"),
        ('private = ["receipts"]', 'private = ["receipt"]', "no key .receipt"),
        ("start(name, tool", "start(name, buy", "uses no function of the starter"),
        ('await world.think("call the shop")', "pass", "overlap needs"),
    ],
)
def test_an_authors_mistake_is_named(written, old, new, message):
    with pytest.raises(StatelabError, match=message):
        written(old, new)
