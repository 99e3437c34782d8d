"""The command's entry point. A command that is given a program gets a process of its own.

Some things can be settled only as a process starts, or by ending it: the order of Python's hashes,
the limit on memory, and a call that never returns.
"""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from statelab import cli

#: This variable is set for the inner process. It names the file that gets the stack if the program
#: hangs.
_STACK_FILE = "STATELAB_STACK_FILE"
_RUN_A_PROGRAM = ("check", "run", "explore", "verify", "compare")


def main() -> None:
    command, *arguments = sys.argv[1:] or [""]
    if stack_file := os.environ.pop(_STACK_FILE, None):
        _start_watchdog(stack_file)
    elif command in _RUN_A_PROGRAM and any(word.lower().endswith(".py") for word in arguments):
        sys.exit(_supervise())
    cli.main()


def _start_watchdog(stack_file: str) -> None:
    from statelab.programs.runtime import hooks, watchdog

    watchdog.start(os.open(stack_file, os.O_WRONLY), hooks.current_step)


def _supervise() -> int:
    with TemporaryDirectory() as folder:
        stack = Path(folder, "stack")
        stack.touch()
        settings = os.environ | {_STACK_FILE: str(stack), "PYTHONHASHSEED": "0"}
        command = [sys.executable, "-P", "-m", "statelab", *sys.argv[1:]]
        with subprocess.Popen(command, env=settings) as child:
            for number in signal.SIGINT, signal.SIGTERM:
                # On Windows, the console itself gives Ctrl-C to both processes.
                forward = signal.SIG_IGN if os.name == "nt" else lambda n, _: child.send_signal(n)
                signal.signal(number, forward)
        if text := stack.read_text(errors="replace"):
            return _complain(_hang(text))
    if -child.returncode in (signal.SIGINT, signal.SIGTERM):
        return 128 - child.returncode
    if child.returncode < 0:
        return _complain(f"The program ended Python: {signal.strsignal(-child.returncode)}.")
    return child.returncode


def _hang(stack: str) -> str:
    from statelab.programs.runtime.source import is_own_file
    from statelab.programs.runtime.watchdog import MAX_SECONDS

    # faulthandler writes a character outside ASCII as an escape.
    stack = re.sub(
        r"\\(?:x([\da-f]{2})|u([\da-f]{4}))", lambda code: chr(int(code[1] or code[2], 16)), stack
    )
    frames = re.findall(r'File "(.+)", line (\d+)', stack)
    place = next((f"{file}, line {line}: " for file, line in frames if is_own_file(file)), "")
    return (
        f"{place}Your code was stopped after {MAX_SECONDS} seconds, in one call that did not "
        "return. Nothing else moves until this code reaches an await that has to wait."
    )


def _complain(text: str) -> int:
    from statelab.cli.terminal import complain

    complain(text)
    return 2
