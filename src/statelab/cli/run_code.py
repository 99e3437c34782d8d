"""Judge a learner's code in a process of its own, which has limits but is not a sandbox.

This Python runs the answer first, because that is quick. It may lack syntax or a method that the
page's Python has, and its asyncio handles some cancels differently. So a failure of such a kind
never costs a mark here: the page's own Python decides, under Node. Without Node, the answer is not
checked.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from statelab.core.errors import StatelabError
from statelab.core.jsontext import Json
from statelab.course.challenges import MendCode
from statelab.course.code.trials import fault_in
from statelab.course.marking import NotCheckedError
from statelab.programs.runtime.watchdog import OUT_OF_MEMORY
from statelab.site.manifest import ASSETS, Manifest

CPU_SECONDS = 30
MEGABYTES = 1024
PAGE_PYTHON = (3, 14)
#: The limit for a process that waits, and so uses no CPU time.
_CLOCK_SECONDS = 300
_MISSING_FEATURE = re.compile(r"\b(Syntax|Type|Attribute)Error\b")


def fault_in_own_process(challenge: MendCode, answer: Json) -> str:
    """The first reason why an answer fails, or "". Raises `NotCheckedError` if that is unknown."""
    if not isinstance(answer, str):
        return fault_in(challenge, answer)  # This call refuses the answer, and runs nothing.
    with _exit_on_signals(), TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job.json").write_text(json.dumps([challenge.model_dump(mode="json"), answer]))
        fault = _ask_child(folder)
        is_in_doubt = (fault and challenge.program.is_plain) or _MISSING_FEATURE.search(fault)
        if is_in_doubt and sys.version_info[:2] != PAGE_PYTHON:
            fault = _ask_page_python(folder, fault)
    if "MemoryError" in fault or OUT_OF_MEMORY in fault:
        raise NotCheckedError(f"The code ran out of memory. It may use {MEGABYTES:,} MB.")
    return fault


def _ask_page_python(folder: Path, fault: str) -> str:
    with suppress(StatelabError):
        if node := shutil.which("node"):
            _lay_out_pyodide(folder)
            return _ask_child(folder, node, str(Path(__file__).with_name("run_code.mjs")))
    mine, theirs = ("{}.{}".format(*version) for version in (sys.version_info, PAGE_PYTHON))
    raise NotCheckedError(
        f"The code fails on Python {mine} ({fault.rstrip('.')}), but the page has {theirs}. "
        f"Grade with Python {theirs}, or install Node.js 20 or later."
    )


def _lay_out_pyodide(folder: Path) -> None:
    """Put the files that the browser downloads under the names that Pyodide expects."""
    manifest = Manifest.load()
    runtime = manifest.runtimes["full"]
    names = {
        "pyodide.mjs": manifest.path("pyodide-loader.js").name,
        "pyodide-lock.json": manifest.path("pyodide-lock.json").name,
        "pyodide.asm.mjs": runtime.interpreter.name,
        "pyodide.asm.wasm": runtime.wasm.name,
        "python_stdlib.zip": runtime.stdlib.name,
        **{f"library-{number}.zip": file.name for number, file in enumerate(runtime.archives)},
        **{f"{module}.so": file.name for module, file in runtime.extensions.items()},
    }
    for name, asset in names.items():
        shutil.copyfile(ASSETS / asset, folder / name)


def _ask_child(folder: Path, *program: str) -> str:
    """Run the job in `folder` with this Python, or with `program`, and return its fault."""
    command = [sys.executable, "-P", "-m", __name__, str(CPU_SECONDS), *program]
    # A fixed seed gives a set the same order each time that the hand-in is graded.
    environment = os.environ | {"PYTHONHASHSEED": "0"}
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=folder,
            env=environment,
            timeout=_CLOCK_SECONDS,
            check=False,
        )
        if done.returncode == 0:
            return str(json.loads(done.stdout))
        if done.returncode > 0:
            last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise NotCheckedError(f"The code could not be run. {last_words}")
    raise NotCheckedError(f"The code was stopped. It may use {CPU_SECONDS} seconds of CPU time.")


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Turn a signal into an exception, at which `subprocess.run` ends its child."""
    # A signal that is ignored, as under nohup, stays ignored.
    fatal = [s for s in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(s) is signal.SIG_DFL]
    for each in fatal:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)


def _be_the_child(seconds: str, *program: str) -> None:
    import resource  # Windows has no such module.

    for kind, most in (resource.RLIMIT_CPU, int(seconds)), (resource.RLIMIT_CORE, 0):
        resource.setrlimit(kind, (most, most))
    if program:  # Node reserves more addresses than it uses, so it limits its own memory.
        pages = f"--wasm-max-mem-pages={MEGABYTES * 16}"
        os.execv(program[0], [program[0], pages, *program[1:]])
    with suppress(ValueError):  # macOS may refuse this limit.
        resource.setrlimit(resource.RLIMIT_AS, (MEGABYTES << 20, MEGABYTES << 20))
    definition, answer = json.loads(Path("job.json").read_bytes())
    print(json.dumps(fault_in(MendCode.read(definition), answer)))


if __name__ == "__main__":
    _be_the_child(*sys.argv[1:])
