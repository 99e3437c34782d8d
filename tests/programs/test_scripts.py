import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from statelab.browser import answer


def run(code):
    printed = []
    request = (
        "program.check",
        json.dumps({"code": code}),
        [],
        lambda t: printed.append(json.loads(t)),
    )
    # In a thread, because the browser tests' Playwright may be running an event loop in this one.
    with ThreadPoolExecutor() as thread:
        reply = thread.submit(answer, *request).result()
    return json.loads(reply)["result"], "".join(printed)


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("", ""),
        ("import statelab\nstatelab.run('counter').outcome.verdict", "'all_kept'\n"),
        ("import sys\nprint(1)\nprint(2, file=sys.stderr)", "1\n2\n"),
        ("import asyncio\nn = await asyncio.sleep(0, 2)\nawait asyncio.sleep(0, n + 1)", "3\n"),
        ("if __name__ == '__main__':\n    print('main')", "main\n"),
        ("print('bye')\nraise SystemExit\nprint('never')", "bye\n"),
    ],
)
def test_a_script_simply_runs_and_prints(code, output):
    result, printed = run(code)
    assert (result["status"], printed) == ("ran", output)


def test_an_exception_points_at_its_line_and_keeps_the_output():
    result, printed = run("import statelab\nprint('first')\nstatelab.run('countr')")
    assert result["line"] == 3
    assert "Did you mean counter?" in result["notes"][0]
    assert printed == "first\n"


def test_each_run_starts_with_no_variables():
    run("left = 1")
    assert "NameError" in run("left")[0]["notes"][0]
