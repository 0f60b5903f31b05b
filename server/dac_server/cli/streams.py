"""Standard output and error, such that half a report never passes for a whole one."""

import io
import os
import sys
from typing import Any

from dac.errors import DacError, cause


class _Descriptor(io.FileIO):
    """After one failure it drops all else, so that Python has nothing to fail on as it exits."""

    failed = False

    def write(self, data: Any) -> int:
        if not self.failed:
            try:
                return os.write(self.fileno(), data)
            except OSError as error:
                self.failed = True
                if self.fileno() == 1:
                    # Not an OSError, which Click and Rich would turn into the exit code 1.
                    message = f"The output was cut short: {cause(error)}."
                    raise DacError(message, "unwritable") from error
        return len(data)


def prepare() -> None:
    """A pipe or a file gets UTF-8. On Windows it would get a code page that lacks most letters."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        stream = getattr(sys, name)
        if stream is not getattr(sys, f"__{name}__"):
            continue  # The program that called us has its own.
        if stream is None:  # It is closed, and the next file to be opened would take its number.
            os.dup2(os.open(os.devnull, os.O_RDONLY), number)
            os.set_inheritable(number, True)
        if stream and stream.isatty():
            stream.reconfigure(errors="replace")
        elif number:
            buffer = io.BufferedWriter(_Descriptor(number, "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(buffer, "utf-8", "replace", line_buffering=True))
