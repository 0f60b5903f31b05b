from collections.abc import Sequence

from dac.drafts.draft import Draft
from dac.findings import Finding


def wrong_calculations(files: Sequence[Draft]) -> list[Finding]:
    return []
