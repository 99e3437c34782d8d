"""The `statelab` command."""

import sys

#: The exit code after Ctrl-C.
INTERRUPTED = 130


def main() -> None:
    try:
        # This is imported here, because the import is slow and the user may press Ctrl-C during it.
        from statelab.cli.commands import run_command

        run_command()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
