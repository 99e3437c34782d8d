"""Code with nothing concurrent in it, which the playground simply runs."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.programs.test_playground import ask


def run(code):
    reports = []
    # In a thread, because the browser tests' Playwright may be running an event loop in this one.
    with ThreadPoolExecutor() as thread:
        result = thread.submit(ask, "check", code=code, reports=reports).result()
    return result, "".join(report for report in reports if isinstance(report, str))


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("", ""),
        ("import statelab\nstatelab.run('counter').outcome.verdict", "'all_kept'\n"),
        ("import statelab.labs.counter.model\nprint('Hello World')", "Hello World\n"),
        ("import sys\nprint(1)\nprint(2, file=sys.stderr)", "1\n2\n"),
        ("import asyncio\nn = await asyncio.sleep(0, 2)\nawait asyncio.sleep(0, n + 1)", "3\n"),
        ("import asyncio\nasync def f(): print('in')\nasyncio.run(f())", "in\n"),
        ("if __name__ == '__main__':\n    print('main')", "main\n"),
        ("print('bye')\nraise SystemExit\nprint('never')", "bye\n"),
    ],
)
def test_a_script_simply_runs_and_prints(code, output):
    result, printed = run(code)
    assert (result["status"], result["notes"], printed) == ("ran", [], output)


def test_a_script_has_the_real_clock():
    before = time.time()
    assert float(run("import time\ntime.time()")[1]) >= before


def test_async_code_that_nothing_starts_is_told_how_to_start():
    result, _ = run("async def main():\n    assert 1 == 2")
    assert result["status"] != "passed"
    assert "asyncio.run(main())" in result["notes"][0]


def test_an_exception_points_at_its_line_and_keeps_the_output():
    result, printed = run("import statelab\nprint('first')\nstatelab.run('countr')")
    assert (result["line"], printed) == (3, "first\n")
    assert "Did you mean counter?" in result["notes"][0]


def test_each_run_starts_with_no_variables():
    run("left = 1")
    assert "NameError" in run("left")[0]["notes"][0]
