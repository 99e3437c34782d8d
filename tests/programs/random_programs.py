"""Small random programs. Each logs all that it does, so two different orders never look alike."""

from itertools import count
from textwrap import indent

TOP = """\
import asyncio
from asyncio import sleep

log, tasks = [], []
lock, event, queue = asyncio.Lock(), asyncio.Event(), asyncio.Queue()

class Hidden:
    total = 0

"""
MAIN = """\
async def main():
    tasks.extend(asyncio.create_task(job()) for job in [{jobs}])
    await asyncio.gather(*tasks, return_exceptions=True)
    log.append("end")
"""


def random_program(chance, waits):
    """It has at most this many sleeps and timeouts."""
    numbers, functions, left = count(), [], [waits]
    size = chance.choice([2, 2, 3])

    def function(depth):
        name = f"job{next(numbers)}"
        body = "try:\n" + block(depth) + f"finally:\n    log.append('{name} ends')\n"
        functions.append(f"async def {name}():\n{indent(body, '    ')}\n")
        return name

    def block(depth):
        return indent(
            "".join(statement(depth) for _ in range(chance.randint(1, 3 - depth))), "    "
        )

    def statement(depth):
        kinds = ["set", "wait", "put", "get", "cancel", "add"]
        kinds += ["sleep"] * 5 * (left[0] > 0)
        if depth < 2:
            kinds += ["lock", "lock", "spawn", "gather", "shield", "group"]
            kinds += ["timeout", "wait_for"] * (left[0] > 1)
        kind, number = chance.choice(kinds), next(numbers)
        left[0] -= kind in ("sleep", "timeout", "wait_for")
        seconds, inner = chance.choice([1, 2]), depth + 1
        catch = f"except TimeoutError:\n    log.append('late {number}')"
        match kind:
            case "sleep":
                code = f"seen = Hidden.total\nawait sleep({chance.choice([0, 1, 1, 2])})\n"
                code += "Hidden.total = seen + 1"
            case "lock":
                code = f"async with lock:\n{block(inner)}"
            case "timeout":
                code = f"async with asyncio.timeout({seconds}):\n{block(inner)}"
                code = f"try:\n{indent(code, '    ')}{catch}"
            case "wait_for":
                code = f"try:\n    await asyncio.wait_for({function(inner)}(), {seconds})\n{catch}"
            case "group":
                code = "async with asyncio.TaskGroup() as group:\n"
                code += "".join(f"    group.create_task({function(2)}())\n" for _ in range(2))
            case "gather":
                code = f"await asyncio.gather({function(2)}(), {function(2)}())"
            case "spawn":
                code = f"kept = asyncio.create_task({function(inner)}())"
            case "shield":
                code = f"await asyncio.shield({function(inner)}())"
            case _:
                code = {
                    "set": "event.set()",
                    "wait": "await event.wait()",
                    "put": f"queue.put_nowait({number})",
                    "get": "log.append(await queue.get())",
                    "cancel": f"tasks[{chance.randrange(size)}].cancel()",
                    "add": "Hidden.total += 1",
                }[kind]
        return f"{code.rstrip()}\nlog.append(({number}, Hidden.total))\n"

    jobs = [function(0) for _ in range(size)]
    return TOP + "".join(functions) + MAIN.format(jobs=", ".join(jobs))
