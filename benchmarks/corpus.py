"""Real text for the benchmarks, from the labelled sets."""

from pathlib import Path

from dac.drafts.draft import read_draft
from dac.evidence import readers
from dac.evidence.index import Index
from dac.evidence.source import Source
from dac.experiments.cases import Case, load_cases
from dac.experiments.sampling import choose

PAGE = 500  # Words.


def cases(sets: Path, name: str) -> list[Case]:
    return choose(load_cases(sets / f"{name}.jsonl.gz"))


def source(text: str, name: str = "evidence.txt") -> Source:
    return Source(Path(name), "", readers.read(text.encode(), Path(name)))


def sentences(case: Case) -> list[str]:
    return [claim.prose.text for claim in read_draft(Path("draft.txt"), case.draft).claims]


def summaries(sets: Path, count: int) -> list[tuple[Case, list[str]]]:
    """Summaries of different news articles, right and wrong, with `count` claims in all."""
    chosen = []
    for case in cases(sets, "ragtruth_summary"):
        if count and all(case.group != other.group for other, _ in chosen):
            chosen.append((case, sentences(case)[:count]))
            count -= len(chosen[-1][1])
    return chosen


def pairs(case: Case, claims: list[str], words: int) -> list[tuple[str, str]]:
    """Each claim with so many words of the evidence that search finds for it."""
    index = Index([source(case.evidence)])
    found = ((hits[0], claim) for claim in claims if (hits := index.search(claim)))
    return [(" ".join(hit.source.reading(hit.units).split()[:words]), c) for hit, c in found]


def documents(sets: Path, pages: int) -> list[str]:
    """Distinct contracts, web pages and articles, with this many pages in all."""
    names = ("contractnli", "wice", "halueval_summary")
    texts, words = [], pages * PAGE
    for text in dict.fromkeys(case.evidence for name in names for case in cases(sets, name)):
        if words > 0:
            texts.append(text)
            words -= len(text.split())
    assert words <= 0, "the sets hold too little text"
    return texts
