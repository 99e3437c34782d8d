"""Judge a learner's code in a process of its own. It has limits, but it is not a sandbox."""

import json
import subprocess
import sys
from contextlib import suppress
from tempfile import TemporaryDirectory

from statelab.core.errors import StatelabError
from statelab.core.jsontext import Json
from statelab.course.challenges import MendCode
from statelab.course.code.trials import fault_in

CPU_SECONDS = 30
MEGABYTES = 1024
#: For a process that waits, and so uses no CPU time.
_CLOCK_SECONDS = 300


def fault_in_own_process(challenge: MendCode, answer: Json) -> str:
    """As `fault_in`. An answer that was stopped is refused, with a StatelabError."""
    job = [challenge.model_dump(mode="json"), answer, CPU_SECONDS, MEGABYTES]
    command = [sys.executable, "-P", "-m", __name__]
    with TemporaryDirectory() as folder, suppress(subprocess.TimeoutExpired):
        done = subprocess.run(
            command,
            input=json.dumps(job).encode(),
            capture_output=True,
            cwd=folder,
            timeout=_CLOCK_SECONDS,
            check=False,
        )
        if done.returncode == 0:
            return str(json.loads(done.stdout))
        if done.returncode > 0:
            last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise StatelabError(f"The code could not be checked. {last_words}")
    raise StatelabError(f"The code was stopped. It may use {CPU_SECONDS} seconds of CPU time.")


def _judge_standard_input() -> None:
    import resource  # Windows has none.

    definition, answer, seconds, megabytes = json.load(sys.stdin)
    for kind, most in (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0):
        resource.setrlimit(kind, (most, most))
    with suppress(ValueError):  # macOS may refuse it.
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))
    try:
        print(json.dumps(fault_in(MendCode.read(definition), answer)))
    except StatelabError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _judge_standard_input()
