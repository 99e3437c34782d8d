"""Programs that use an installed package, which here does what agent frameworks do."""

import sys
from textwrap import dedent

import pytest

import statelab
from statelab.programs.loading import load_program
from statelab.programs.mistakes import ProgramError

PACKAGE = """
import asyncio, importlib, threading
from concurrent.futures import ThreadPoolExecutor

def save_and_load(value):
    kind = value.__class__
    return getattr(importlib.import_module(kind.__module__), kind.__name__)(tuple(value))

def invoke(*nodes):
    with ThreadPoolExecutor() as pool:
        return [future.result() for future in [pool.submit(node) for node in nodes]]

def stream():
    with ThreadPoolExecutor() as pool:
        ready = threading.Event()
        pool.submit(ready.wait)
        ready.set()

def connect():
    threading.Thread(target=print).start()

async def run_node(node):
    await node()

async def ainvoke(node):
    await asyncio.create_task(run_node(node), name="package.run_node")
"""


@pytest.fixture(autouse=True)
def package(tmp_path, monkeypatch):
    (folder := tmp_path / "site-packages").mkdir()
    (folder / "framework.py").write_text(PACKAGE)
    monkeypatch.syspath_prepend(folder)
    yield
    sys.modules.pop("framework", None)


def check(body):
    main = dedent(body).strip().replace("\n", "\n    ")
    text = f"import asyncio, time, framework\nasync def main():\n    {main}\nasyncio.run(main())"
    return statelab.explore(load_program(text))


@pytest.mark.parametrize("value", ["{1, 2}", "frozenset([1, 2])"])
def test_a_set_survives_a_checkpoint_and_a_copy(value):
    found = check(f"""
        import copy, pickle
        assert framework.save_and_load({value}) == {value}
        assert pickle.loads(pickle.dumps({value})) == copy.deepcopy({value}) == {value}
    """)
    assert found.verdicts == {"ok": 1}


def test_a_packages_task_is_named_for_the_function_that_it_runs():
    found = check("""
        async def answer():
            await asyncio.sleep(1)
        async def user():
            await asyncio.sleep(1)
            await framework.ainvoke(answer)
        await asyncio.gather(user(), user())
    """)
    assert {name.removesuffix("-2") for name in found.outcomes[0].example} - {"loop"} == {
        "main",
        "user",
        "answer",
    }


def test_a_package_may_do_its_own_work_in_a_pool():
    found = check("assert framework.invoke(int, str) == [0, '']")
    assert (found.verdicts, found.complete) == ({"ok": 1}, True)


def test_the_programs_functions_in_a_packages_pool_never_pass_for_every_order():
    found = check("""
        log = []
        framework.invoke(lambda: log.append(1), lambda: log.append(2))
        assert log == [1, 2]
    """)
    assert not found.complete
    assert "in one order only" in found.stopped


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        ("framework.connect()", "A package starts it"),
        ("framework.stream()", "A package starts it"),
        ("framework.ThreadPoolExecutor().submit(print)", "Use a task"),
    ],
)
def test_a_thread_that_cannot_be_done_without_is_refused(call, advice):
    with pytest.raises(ProgramError, match=f"line 3: This starts a thread.*{advice}"):
        check(call)
