"""Each mistake gets a message at its line, which is marked here with #!, and never a verdict."""

import pytest

from statelab import StatelabError
from statelab.programs.runtime import hooks
from tests.programs.written import explored, program

HELPER = "async def helper():\n    return await world.get('n')"
STEP = "await world.think()"


def check(body):
    return program(STEP, end=f"@world.at_end\ndef holds(state):\n    {body}")


MISTAKES = {
    "no await, used": (program("seen = world.get('n')  #!\nprint(seen + 1)"), "Write await"),
    "no await, dropped": (program(f"world.put('n', 1)  #!\n{STEP}"), "world.put(…) does nothing"),
    "no await, as a test": (program(f"if world.get('n'):  #!\n    {STEP}"), "Write await"),
    "no await, held": (program(f"seen = world.get('n')  #!\n{STEP}"), "Write await"),
    "no await, stored": (program("await world.put('n', world.get('n'))  #!"), "Write await"),
    "no await, last line": (program(f"{STEP}\nworld.send('log', 1)  #!"), "Write await"),
    "no await, own function": (program("helper()  #!", top=HELPER), "helper(…) does nothing"),
    "no await, top level": (program(STEP, top="world.put('n', 1)  #!"), "Write await"),
    "lock alone": (program(f"world.lock('x')  #!\n{STEP}"), "async with world.lock"),
    "lock awaited": (program("await world.lock('x')  #!"), "async with world.lock('x')"),
    "lock without async": (program("with world.lock('x'): pass  #!"), "async with world.lock"),
    "key": (program("await world.get('lgo')  #!"), "Did you mean log?"),
    "key not in quotes": (program("await world.get(0)  #!"), "text in quotes"),
    "send to a number": (program("await world.send('n', 1)  #!"), "World(n=[])"),
    "revision": (program("await world.put('n', 1, if_revision='0')  #!"), "world.read(key)"),
    "set": (program("await world.put('n', {1})  #!"), "{1} is not JSON"),
    "tuple": (program("await world.put('n', [(1, 2)])  #!"), "is not JSON"),
    "number as a key": (program("await world.put('n', {1: 2})  #!"), "is not JSON"),
    "nan": (program("await world.update('n', lambda n: float('nan'))  #!"), "nan is not JSON"),
    "opening value": (program(STEP, world="n=set())  #!("), "is not JSON"),
    "huge": (program("await world.put('n', 'x' * 10**6)  #!"), "the limit is 20,000"),
    "huge by sending": (program("while 1: await world.send('log', 'x' * 999)  #!"), "the limit"),
    "update with a value": (program("await world.update('n', 1)  #!"), "lambda value"),
    "sleep": (program("await asyncio.sleep(1)  #!", top="import asyncio"), "world.think"),
    "sleep 0": (program("await nap(0)  #!", top="from asyncio import sleep as nap"), "world.think"),
    "gather": (
        program("await asyncio.gather(helper(), helper())  #!", top=f"import asyncio\n{HELPER}"),
        "world.start",
    ),
    "task": (
        program("asyncio.create_task(helper())  #!", top=f"import asyncio\n{HELPER}"),
        "world.start",
    ),
    "run": (program(STEP, top="import asyncio", end="asyncio.run(act('a'))  #!"), "world.start"),
    "Event": (program("await asyncio.Event().wait()  #!", top="import asyncio"), "world.wait"),
    "socket": (program("socket.socket()  #!", top="import socket"), "opens a socket"),
    "await at the top": (program(STEP, top="await world.get('n')  #!"), "Only an actor"),
    "other world": (program("await other.get('n')  #!", top="other = World(n=0)"), "its own world"),
    "endless loop": (program(f"{STEP}\nwhile True: pass  #!"), "endless loop"),
    "endless, swallowed": (
        program("while True:\n    try: sum(n for n in range(10**9))  #!\n    except: pass"),
        "endless loop",
    ),
    "endless, in one line, swallowed": (
        program("while True:\n    try:\n        while True: pass  #!\n    except: pass"),
        "endless loop",
    ),
    "endless at the top": (program(STEP, top="while True: pass  #!"), "endless loop"),
    "endless check": (check("while True: pass  #!"), "endless loop"),
    "syntax": (program("await (  #!", actors=""), "SyntaxError"),
    "no world": ("from statelab import World  #!", "world = World(total=0)"),
    "no actor": (program(STEP, actors="", world="n=0)  #!("), "world.start"),
    "one name twice": (program(STEP, end="world.start('a', act, 1)  #!"), "Two actors"),
    "called": (program(STEP, end="world.start('b', act(1))  #!"), "do not call it"),
    "not async": (program(STEP, end="world.start('b', print)  #!"), "async def"),
    "arguments": (program(STEP, end="world.start('b', act)  #!"), "'me'"),
    "a space in a name": (program(STEP, end="world.start('b c', act, 1)  #!"), "cannot be named"),
    "started late": (program("world.start('b', act, 1)  #!"), "at the top of the file"),
    "check raises": (check("assert state['m']  #!"), "KeyError: 'm'. It may fail only by assert"),
    "check returns": (check("return state['n'] == 1  #!"), "assert CONDITION"),
    "check only compares": (check("state['n'] == 1, 'Wrong.'  #!"), "does nothing by itself"),
    "assert in brackets": (check("assert (state['n'] == 1, 'Wrong.')  #!"), "always holds"),
    "check only prints": (
        program(STEP, end="@world.at_end  #!\ndef holds(state): print(state)"),
        "cannot fail",
    ),
    "no decorator": (program(STEP, end="def holds(state): assert state  #!"), "@world.at_end"),
    "assert never reached": (check("for item in state['log']: assert item  #!"), "No schedule"),
    "decorator called": (
        program(STEP, end="@world.always()  #!\ndef c(state): pass"),
        "without ()",
    ),
    "no import": ("world = World(n=0)  #!", "from statelab import World"),
    "keys in a dict": (program(STEP, world="{'n': 0})  #!("), "World(total=0)"),
    "run by hand": (program(STEP, end="world.run()  #!"), "statelab runs the actors"),
    "no name": (program(STEP, end="world.start(act, 1)  #!"), "a name first"),
    "async check": (program(STEP, end="@world.always  #!\nasync def c(state): pass"), "no async"),
    "check named ok": (program(STEP, end="@world.always  #!\ndef ok(state): pass"), "Rename"),
}


def marked_line(text):
    return next(n for n, line in enumerate(text.splitlines(), 1) if "#!" in line)


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize(("text", "words"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named_at_its_line(text, words, monkeypatch, recwarn):
    if words == "endless loop":
        monkeypatch.setattr(hooks, "MAX_SECONDS", 0.05)
    with pytest.raises(StatelabError) as refusal:
        explored(text)
    assert words in str(refusal.value)
    assert str(refusal.value).startswith(f"line {marked_line(text)}: ")
    del refusal  # Python warns of a call that was never awaited only as it frees the call.
    assert not recwarn


def test_a_library_may_read_the_clock_and_constants_may_be_shared():
    top = "import logging, uuid\nPRICES = {'a': [1], 'b': [2]}\nLOCK = world.lock('x')"
    body = """
        logging.getLogger("quiet").error(uuid.uuid5(uuid.NAMESPACE_URL, me))
        async with LOCK:
            await world.send("log", PRICES[me])"""
    assert explored(program(body, top=top, actors="ab")).verdicts == {"ok": 2}
