"""The command line. Nothing is imported until `main` runs, so that it sees every Ctrl-C."""

import sys


def main() -> None:
    try:
        from dac_server.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)
