"""Telling dac's reports from the user's files.

A report repeats the draft's sentences, so as a source it would back the draft's errors.
"""

import os
import re
from pathlib import Path

UNTOUCHED = b"Written by dac"  # The zip comment of a Word copy. Saving it in Word drops this.

_START = re.compile(
    rb'\{\s*"format": 1,\s*"drafts"|.{0,200}<meta name="generator" content="dac"'
    rb'|\{\s*"version": "2.1.0",.{0,100}"name": "dac"',
    re.S,
)
_END = re.compile(rb"(?:^|\n)\d+ claims? in \d+ drafts?[.:][^\n]*\n\Z")
_SAMPLE = 1000  # Bytes at each end of a file.


def is_own_report(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(_SAMPLE)
            file.seek(max(file.seek(0, os.SEEK_END) - _SAMPLE, 0))
            end = file.read()
    except OSError:
        return False  # Whoever reads it in earnest will say so.
    if start.startswith(b"PK"):
        return end.endswith(UNTOUCHED)
    return bool(_START.match(start) or _END.search(end))
