"""The `statelab` command."""

import sys

#: The exit code after Ctrl-C.
INTERRUPTED = 130


def main() -> None:
    try:
        # Imported here, because importing takes long enough for a Ctrl-C to land in it.
        from statelab.cli.commands import run_command

        run_command()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
