"""Run a program's checks on a state."""

import json
from collections.abc import Mapping, Sequence
from functools import partial

from statelab.core.words import shorten
from statelab.programs.engine import Failure
from statelab.programs.mistakes import Mistake, ProgramError, cause, raised_at
from statelab.programs.outside import Outside, plain_function
from statelab.programs.printing import SILENCE, printing_to
from statelab.programs.strict import StrictWatch
from statelab.programs.world import Check


def first_failure(
    checks: Sequence[Check], values: Mapping[str, str], outside: Outside
) -> Failure | None:
    try:
        with printing_to(SILENCE):
            for check in checks:
                watch = StrictWatch(outside.files, outside)
                if failure := watch.run(partial(_try, check, values, watch)):
                    return failure
    except Mistake as mistake:
        raise ProgramError(mistake) from None
    return None


def _try(check: Check, values: Mapping[str, str], watch: StrictWatch) -> Failure | None:
    name = plain_function(check).__name__
    try:
        returned = check({key: json.loads(text) for key, text in values.items()})
    except AssertionError as error:
        # pytest adds lines of its own to the message.
        message = shorten(str(error).partition("\n")[0], 300) or f"The check {name} fails."
        return Failure(name, message, raised_at(error, watch.files))
    except Exception as error:
        message = f"The check {name} raised {cause(error).rstrip('.')}. It may fail only by assert."
        raise Mistake.at(raised_at(error, watch.files), message) from None
    if returned is not None and returned is not True:
        watch.stop(
            'A check does not return its result. Write: assert CONDITION, "What went wrong."'
        )
    return None
