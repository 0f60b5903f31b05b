"""Whether OCR is installed, and what to tell a user who lacks it."""

import re
from importlib.util import find_spec

NEEDS_OCR = "no-text-layer"
REMEDY = "To read it, add OCR to dac: `dac doctor` says how."
MOST_PAGES = 100
SECONDS_A_PAGE = 30  # At the very most.


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def packages() -> list[str]:
    """The extra's own requirements: naming the extra might have an installer replace dac too."""
    from importlib.metadata import requires

    pairs = (line.partition(";") for line in requires("dac-factcheck") or ())
    return [name.strip() for name, _, marker in pairs if re.search(r"== ['\"]ocr\b", marker)]
