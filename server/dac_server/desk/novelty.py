"""What a draft said when it was last reviewed, so that new sentences can be shown. Blocks."""

from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from dac.errors import DacError
from dac.evidence.library import Stamp, stamp
from dac.review import Review
from dac.review.sentences import sentences
from dac.verify.plan import Request, survey
from dac_server.desk.versions import Versions


def last_reviewed(versions: Versions, review: Review) -> frozenset[str] | None:
    """The sentences of the latest version on which anyone decided, before the latest upload."""
    every, times = versions.all(), review.times()
    latest = max((n for n, version in enumerate(every) if version.how != "edit"), default=0)
    for version, after in reversed(list(pairwise(every[: latest + 1]))):
        if any(version.time <= time < after.time for time in times):
            draft = versions.folder(version.number) / versions.draft.name
            return _texts(draft, stamp(draft))
    return None


@lru_cache(maxsize=64)
def _texts(draft: Path, _: Stamp) -> frozenset[str]:
    try:
        files = survey(Request(draft, top=draft.parent, arithmetic_only=True))[1]
    except DacError:
        return frozenset()  # Then all is new.
    return frozenset(sentence.text for file in files for sentence in sentences(file))
