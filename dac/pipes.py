"""For a process that speaks a protocol to its parent."""

import os
from typing import BinaryIO


def own_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Standard input and output, put out of the reach of libraries.

    A stray print would break the protocol. On Windows, loading NumPy asks about standard input, and
    waits for as long as a thread is reading from it.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes
