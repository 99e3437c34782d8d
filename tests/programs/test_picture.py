"""The account of a run of plain asyncio: its sentences, its diagram and its advice."""

import asyncio
import json
import random
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from textwrap import dedent, indent

import pytest

from statelab.browser.code import code_scene
from statelab.core.explorer import explore
from statelab.core.params import Params
from statelab.core.runner import play
from statelab.draw.comparison import ComparisonView
from statelab.draw.recorded import RecordedView
from statelab.draw.scene import standalone_svg
from statelab.draw.transcript import transcript
from statelab.draw.view import View
from statelab.programs.loading import load_program
from statelab.programs.plain.recording.recorder import Recorder
from statelab.programs.runtime.printing import Output
from statelab.replays.comparison import Comparison
from statelab.replays.format import record
from statelab.replays.verification import open_replay, trusted
from tests.programs.random_programs import random_program
from tests.programs.real_asyncio import FakeClockLoop, Stuck
from tests.programs.written import shown

SAMPLES = Path(__file__).parent / "samples"

#: For each faulty sample: its lanes of values, and a sentence that gives the cause.
CAUSES = {
    "asyncio/lost_update": (
        ['store["total"]'],
        'worker(2) writes 2 to store["total"]. Its read of store["total"] in step 5 was stale, '
        "so this erases what worker(1) wrote.",
    ),
    "asyncio/aliased_session": (
        ['store["r0"]', "prompts"],
        'appends "by train?" to session (the same list as store["r0"]).',
    ),
    "asyncio/answered_twice": (
        ['request["answered"]', "wire"],
        'cancel_notice finds that request["answered"] is False',
    ),
    "asyncio/lazy_conversation": (
        ["conversation", 'server["conv-0"]', 'server["conv-1"]'],
        "Its check of conversation in step 5 was stale",
    ),
    "asyncio/leaked_slot": (
        ['limiter["in_flight"]'],
        "The timeout ends while stream waits at line 10, and cancels client",
    ),
    "asyncio/orphan_call": (["history"], "The timeout ends while turn waits at line"),
    "asyncio/queue_pool": (["seen", "fetched"], "Its check of seen in step 8 was stale"),
    "asyncio/shared_run_slot": (["adapter.current"], 'but request("t1") replaced that.'),
    "asyncio/stolen_wakeup": (["jobs", "arrived"], 'takes "report" from jobs'),
    "asyncio/token_refresh": (
        ["client.token", "client.expires", "client.server.valid"],
        "invalid_grant. Its check of client.expires in step 3 was stale: auth 1 changed it since.",
    ),
    "races/charged_twice": (["charges"], 'pay\'s thread appends "order-7" to charges.'),
    "races/closed_session": (["session"], "was stale: reaper changed it since."),
    "races/deleted_room": ([], "was stale: join changed it since."),
    "races/stale_cache": (
        ['cache["price"]', 'db["price"]'],
        'read of db["price"] in step 2 was stale',
    ),
    "races/lost_wakeup": (["inbox", "ready"], "reader clears ready and waits until ready is set."),
    "races/flush_buffer": (["buffer", "uploaded"], "so this erases what log wrote."),
    "races/search_box": (["screen.query", "screen.results"], "prints “showing lis”"),
    "races/transfer_deadlock": ([], "transfer(10) waits for ben.lock, which transfer(5) holds."),
}

pytestmark = pytest.mark.filterwarnings(
    "ignore::pytest.PytestUnraisableExceptionWarning", "ignore:coroutine .* was never awaited"
)


@cache
def sample(name):
    return shown((SAMPLES / f"{name}.py").read_text(encoding="utf-8"))


def told(run):
    return "\n".join(row.text for row in transcript(run))


@pytest.mark.parametrize("name", CAUSES)
def test_each_sample_shows_its_cause(name):
    run, (lanes, sentence) = sample(name), CAUSES[name]
    assert list(run.steps[-1].snapshot) == lanes
    assert sentence in told(run)
    assert code_scene(run)["frames"][-1]["text"] == run.steps[-1].text
    assert "<svg" in standalone_svg(View(run), len(run.schedule))


def test_a_check_before_an_endless_wait_goes_stale_and_a_deleted_item_is_missing():
    [thread] = View(sample("races/lost_wakeup")).diagram().threads
    assert thread == ("reader", 2, 5, 4)
    cards = View(sample("races/deleted_room")).diagram().cards
    assert [card.step for card in cards if card.text == "missing"] == [5, 6]


def ending_on_real_asyncio(name, advice):
    """The exception that a sample ends with, once its durations are changed as the words say."""
    pattern = r"'s (?:sleep|thread) at line (\d+)(?:, in its round (\d+),)? is \w+ \(([\d.]+) s"
    run = sample(name)
    story = run.lab.story(run.states[-1])
    changes = {}
    for number, task in enumerate(story._recorder.actors):
        for line, nth, seconds in re.findall(
            f" {re.escape(story.cast.label(task.name))}{pattern}", advice
        ):
            changes[number, int(line), int(nth or 1)] = float(seconds)
    assert len(changes) == advice.count(" at line ")
    loop, counts, threads, real_sleep = FakeClockLoop(), Counter(), [], asyncio.sleep

    def length(written):
        place = asyncio.current_task().number, sys._getframe(2).f_lineno
        counts[place] += 1
        return changes.get((*place, counts[place]), written)

    def to_thread(function, *arguments):
        done = loop.create_future()

        def work():
            result = function(*arguments)
            done.done() or done.set_result(result)

        threads.append(loop.create_future())
        loop.call_later(length(0), lambda over=threads[-1]: over.set_result(work()))
        return done

    def run_to_its_end(main):
        """As `asyncio.run` does, it waits for the threads."""
        loop.run_until_complete(main)
        for thread in threads:
            loop.run_until_complete(thread)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(asyncio, "run", run_to_its_end)
        patch.setattr(asyncio, "sleep", lambda seconds: real_sleep(length(seconds)))
        patch.setattr(asyncio, "to_thread", to_thread)
        try:
            exec((SAMPLES / f"{name}.py").read_text(encoding="utf-8"), {"__name__": "__main__"})
        except AssertionError:
            return "failed"
        except Stuck:
            return "deadlock"
        except Exception:
            return "raised"
        finally:
            for task in asyncio.all_tasks(loop):
                task._log_destroy_pending = False
    return "ok"


@pytest.mark.parametrize("name", CAUSES)
def test_the_advice_makes_real_asyncio_fail(name):
    run = sample(name)
    advice = run.lab.advice(run.states[-1])
    assert advice in told(run)
    assert advice in code_scene(run)["picture"].replace("&quot;", '"').replace("&#x27;", "'")
    assert ending_on_real_asyncio(name, advice) == run.outcome.verdict
    if "as written" not in advice:
        assert ending_on_real_asyncio(name, "") == "ok"


def test_the_diagram_has_the_stale_read_and_the_erased_write():
    drawn = View(sample("asyncio/lost_update")).diagram()
    assert [lane.label for lane in drawn.lanes] == [
        "worker(1)",
        'store["total"]',
        "worker(2)",
        "main",
    ]
    assert ("worker-2", 5, 7, 6) in drawn.threads
    assert [card.step for card in drawn.cards if card.lost and card.lane[0] == "/"] == [6, 10]


def test_only_a_write_that_was_lost_is_struck_out():
    assert not any(card.lost for card in View(sample("races/closed_session")).diagram().cards)
    run = shown("""
        import asyncio
        stock = {"left": 1}
        async def buy():
            if stock["left"]:
                await asyncio.sleep(0.1)
                stock["left"] -= 1
        async def main():
            await asyncio.gather(buy(), buy())
        asyncio.run(main())
        assert stock["left"] == 0
        """)
    assert "was stale: buy 1 changed it since." in told(run)
    assert not any(step.touches.erased for step in run.steps)


def test_a_replay_is_folded_as_recorded_and_two_runs_compare():
    run = sample("asyncio/lost_update")
    recorded = RecordedView(open_replay(record(run).to_json(), {}), {})
    assert recorded.diagram().steps == View(run).diagram().steps == [0, 1, *range(4, 13)]
    other = play(run.lab, ["main", "worker", "worker-2", *["worker"] * 4])
    comparison = Comparison(trusted(run), trusted(other))
    both = ComparisonView(comparison, [View(run), View(other)], "Other")
    assert "stale" in both.svg(both.last_step)


def test_a_long_run_folds_to_the_steps_and_tasks_that_matter():
    lab = load_program(
        dedent("""
        import asyncio
        total, beats = 0, []
        async def add(n):
            global total
            seen = total
            await asyncio.sleep(1)
            total = seen + n
        async def beat(n):
            for _ in range(14):
                await asyncio.sleep(0.01)
                beats.append(n)
        async def main():
            await asyncio.gather(add(1), add(2), *map(beat, range(6)))
            assert total == 3
        asyncio.run(main())
        """)
    )(Params())
    run = play(lab)
    frames, drawn = code_scene(run)["frames"], View(run).diagram()
    assert len(run.schedule) > 90
    assert len(drawn.steps) == 1 + 6
    assert [n for n, frame in enumerate(frames) if not frame.get("folded")] == drawn.steps
    assert [lane.label for lane in drawn.lanes] == ["add(1)", "total", "add(2)", "main"]


def test_a_value_that_is_replaced_by_an_equal_one_shows_and_so_do_own_modules(tmp_path):
    (tmp_path / "inbox.py").write_text(
        "import asyncio\nitems = []\nasync def reset():\n    global items\n"
        "    await asyncio.sleep(0.1)\n    items = []\n"
    )
    run = shown(
        """
        import asyncio, inbox
        async def post():
            box = inbox.items
            await asyncio.sleep(0.2)
            box.append("mail")
        async def main():
            await asyncio.gather(post(), inbox.reset())
            assert inbox.items
        asyncio.run(main())
        """,
        folder=tmp_path,
    )
    assert "reset writes [] to inbox.items." in told(run)
    assert "inbox.py:6: items = []" in told(run)
    assert 'post appends "mail" to box, which is no longer inbox.items.' in told(run)


def test_a_task_that_awaits_a_cancelled_one_is_not_said_to_be_cancelled():
    text = """
        import asyncio
        async def turn():
            await asyncio.sleep(2)
        async def main():
            task = asyncio.create_task(turn())
            await asyncio.sleep(1)
            task.cancel()
            try:
                await task
            except asyncio.CancelledError:
                assert task.done() is False
        asyncio.run(main())
    """
    words = " ".join(step.text for step in play(load_program(dedent(text))(Params())).steps)
    assert "turn is cancelled" in words
    assert "main is cancelled" not in words


def test_the_probes_change_no_meaning():
    run = shown("""
        from __future__ import annotations
        import asyncio, heapq
        from collections import Counter, defaultdict
        from dataclasses import dataclass
        from typing import ClassVar
        @dataclass(slots=True)
        class Base:
            kinds: ClassVar[list[str]] = []
            n: int = 0
        class Box(Base):
            def __init__(self):
                super().__init__()
                self.__hidden, self.rows = 1, [[0, 1], [2]]
            @property
            def hidden(self):
                return self.__hidden
        box, heap, groups, tally, last = Box(), [], defaultdict(list), Counter(), None
        async def numbers():
            for n in range(2):
                yield await asyncio.sleep(0, n)
        async def work(name):
            global last
            "A docstring, then a bare string."
            async for n in numbers():
                box.n, *rest = box.n + box.hidden, n
                box.rows[0][1:] = rest
                heapq.heappush(heap, (last := name))
                groups[name].append(f"{name!r:>{box.n}}")
                tally[n] += 1
                match groups:
                    case {"a": [first, *_]}:
                        del box.rows[1][:1]
        async def main():
            await asyncio.gather(work("a"), work("b"))
            assert (box.n, len(heap), tally[1], last in "ab") == (4, 4, 2, True)
        asyncio.run(main())
        """)
    assert run.outcome.verdict == "ok"
    assert sorted(run.steps[-1].snapshot["heap"]) == ["a", "a", "b", "b"]
    assert run.steps[-1].snapshot["box.n"] == 4


def test_every_run_of_a_random_program_is_recorded_and_drawn():
    for seed in range(40):
        chance = random.Random(seed)
        lab = load_program(random_program(chance, 4) + "\nasyncio.run(main())\n")(Params())
        lab.choose = lambda _, enabled, chance=chance: chance.choice(enabled)
        run = play(lab)
        view = View(run)
        assert "main" in view.story.actors, seed
        assert view.picture()


def test_a_picture_that_cannot_be_made_hides_no_verdict(monkeypatch):
    monkeypatch.setattr(Recorder, "see_read", lambda *_: 1 / 0)
    run = shown((SAMPLES / "asyncio/lost_update.py").read_text(encoding="utf-8"))
    assert "failed: An update was lost." in told(run)
    assert "ZeroDivisionError" not in json.dumps(code_scene(run))


def two_tasks(top, body, end="pass"):
    """`job(1)` and `job(2)` run `body` in a `TaskGroup`. Then main runs `end`."""
    return shown(
        f"import asyncio\n{top}\nasync def job(n):\n{indent(body, '    ')}\n"
        "async def main():\n    async with asyncio.TaskGroup() as group:\n"
        f"        for n in 1, 2: group.create_task(job(n))\n    {end}\nasyncio.run(main())"
    )


SLEEP = "await asyncio.sleep(n)"
#: A program, what its account must say, and what it must not.
ACCOUNTS = {
    "a group's exception and its cancels": (
        ("", f"{SLEEP}\n1 / (n - 1)"),
        "job(1) raises ZeroDivisionError: division by zero.\n",
        "ExceptionGroup",
    ),
    "a lock for each task": (
        ("", f"lock = asyncio.Lock()\nasync with lock: {SLEEP}", "assert n == 0"),
        "job(2) takes lock #2",
        "job(1) takes lock #",
    ),
    "a loop that checks again": (
        (
            "done = []",
            f"while n == 1 and not done: {SLEEP}\n1 / (n - 1)\n{SLEEP}\ndone.append(n)",
        ),
        "raises ZeroDivisionError",
        "stale",
    ),
    "a library's object": (
        (
            "import threading\nmine = threading.local()",
            f"mine.n = n\n{SLEEP}\nassert mine.n == n",
        ),
        "fails: mine.n is 2, and n is 1.",
        "_local",
    ),
    "an object that another task has named": (
        (
            "class Cart:\n    def __init__(self): self.items = []\ncarts = {0: Cart()}",
            f"old, cart = carts[0], Cart()\n{SLEEP}\ncart.items.append(n)\ncarts[0] = cart",
            "assert len(carts[0].items) == 2",
        ),
        "main finds that carts[0].items is [2]",
        "that cart.items",
    ),
    "a callback": (
        (
            "replies, got = {}, []\ndef answer(): got.append(replies.get(1))",
            f"asyncio.get_running_loop().call_later(0.5, answer)\n{SLEEP}\nreplies[1] = n",
            "assert None not in got",
        ),
        "timeout ends, and calls answer. A callback finds that replies[1] is missing",
        "nothing",
    ),
    "a thread that works outside the picture": (
        ("import os", "await asyncio.to_thread(os.getcwd)", "assert n == 0"),
        "job 2's thread calls getcwd.",
        "calls run",
    ),
    "a set that keeps tasks alive": (
        (
            "kept, total = set(), [0]",
            f"kept.add(asyncio.current_task())\nseen = total[0]\n{SLEEP}\ntotal[0] = seen + 1",
            "assert kept and total == [2]",
        ),
        "was stale",
        "<Task>",
    ),
    "sleeps of random lengths": (
        (
            "import random\nends = []",
            "await asyncio.sleep(n + random.random())\nends.append(n)",
            "assert ends == [1, 2]",
        ),
        "is slower (3.03 s instead of 1.84442 s)",
        "3.033",
    ),
}


@pytest.mark.parametrize(("parts", "said", "unsaid"), ACCOUNTS.values(), ids=ACCOUNTS)
def test_the_account_of_ordinary_code(parts, said, unsaid):
    account = told(two_tasks(*parts))
    assert said in account
    assert unsaid not in account


def test_a_card_keeps_a_wait_for_a_condition_and_tells_two_fields_apart():
    def chips(run):
        return {chip.text for card in View(run).diagram().cards for chip in card.chips}

    top = "ready, jobs = asyncio.Condition(), []"
    body = "async with ready:\n    if n == 2: return jobs.append(1), jobs.pop(), ready.notify()\n"
    body += "    if not jobs: await ready.wait()\n    jobs.pop()"
    assert "waits for ready" in chips(two_tasks(top, body))
    top = "class Account: cash = 0\na, b = Account(), Account()"
    run = two_tasks(top, "a.cash, b.cash = n, -n", "assert a.cash == b.cash")
    assert {"sets a.cash = 1", "sets b.cash = -1"} <= chips(run)


def test_what_a_program_prints_ends_its_line_and_stops_at_the_failure():
    printed = []
    text = "import asyncio\nasync def main():\n    print('50%', end='')\n"
    text += "    try: assert not main\n    finally: print('Traceback')\nasyncio.run(main())"
    explore(load_program(text, "race.py", Output(printed.append))(Params()))
    assert "".join(printed) == "50%\n"


def test_a_value_that_was_deleted_is_said_to_be_missing():
    text = """
        import asyncio
        pending = {"job": 1}
        async def take():
            if "job" in pending:
                await asyncio.sleep(1)
                del pending["job"]
        async def main():
            await asyncio.gather(take(), take())
        asyncio.run(main())
    """
    lines = View(play(load_program(dedent(text))(Params()))).snapshot().iter("span")
    assert [line.text for line in lines] == ['pending["job"] = 1', 'pending["job"] is missing']
