"""Labelled sentences, each with the files that it is judged against."""

import json
import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from dac.drafts.context import Context
from dac.drafts.draft import read_draft
from dac.experiments.cases import Case, load_cases
from dac.experiments.sampling import choose
from dac.findings import Span

DATA = Path(__file__).with_name("data")
OTHER_SUBJECT = 2  # Right sentences of each job that are also set against another job's sources.


@dataclass(frozen=True)
class Example:
    text: str
    label: str  # right, wrong, absent or none.
    kind: str
    context: str = ""
    fault: Span | None = None
    table: bool = False
    anchors: tuple[frozenset[str], ...] = ()  # Fingerprints of the deciding passages.


@dataclass
class Job:
    name: str
    origin: str  # "ours", or the name of a public set.
    files: dict[str, bytes]
    examples: list[Example] = field(default_factory=list)


def fingerprints(text: str) -> frozenset[str]:
    """Of each three words in a row. They find a passage again without holding its text."""
    words = re.findall(r"\w+", text.lower())
    runs = zip(words, words[1:], words[2:], strict=False)
    return frozenset(f"{zlib.crc32(' '.join(run).encode()):08x}"[:6] for run in runs)


def holds(text: str, example: Example) -> bool:
    found = fingerprints(text)
    return all(2 * len(anchor & found) >= len(anchor) for anchor in example.anchors)


def ours(documents: Path) -> list[Job]:
    jobs = []
    for path in sorted(DATA.glob("*.jsonl")):
        head, *rows = map(json.loads, path.read_text("utf-8").splitlines())
        names = [source["file"] for source in head["sources"]]
        job = Job(path.stem, "ours", {n: (documents / path.stem / n).read_bytes() for n in names})
        earlier = Context()
        for row in rows:
            text, fault = row["text"], row.get("fault")
            anchors = tuple(frozenset(anchor.split()) for anchor in row.get("anchors", ()))
            job.examples.append(
                Example(
                    text, row["label"], row["kind"], earlier.of(text), fault and Span(*fault),
                    row.get("table", False), anchors,
                )
            )  # fmt: skip
            earlier.add(text)
        jobs.append(job)
    return jobs


def with_other_subjects(jobs: list[Job]) -> list[Job]:
    """An NLI model takes any two texts to be about one thing, and must learn that they are not."""
    borrowed = []
    for job in jobs:
        draw = random.Random(job.name)
        field, subject = job.name.split("-")[:2]
        alike = [o for o in jobs if o.name.startswith(field) and subject not in o.name]
        right = [e for other in alike for e in other.examples if e.label == "right"]
        named = [e for e in right if re.search(r"\d", e.text) and not e.context]
        chosen = draw.sample(named, min(OTHER_SUBJECT, len(named)))
        extra = [Example(example.text, "absent", "other subject") for example in chosen]
        borrowed.append(replace(job, examples=[*job.examples, *extra]))
    return borrowed


def public(sets: Path) -> Iterator[Job]:
    """From the dev halves only, so that the test halves stay unseen."""
    for name, make, most in (
        ("ragtruth_summary", _ragtruth, None),
        ("summedits", _summedits, 300),
        ("scifact", _scifact, 180),
    ):
        every = load_cases(sets / f"{name}.jsonl.gz")
        cases = sorted(choose(every, "dev", most), key=lambda case: case.group)
        for group, same in groupby(cases, lambda case: case.group):
            own = list(same)
            examples = dict.fromkeys(e for case in own for e in make(case, every))
            files = {file: text.encode() for file, text in own[0].sources.items()}
            if examples:
                yield Job(f"{name}-{group}", name, files, list(examples))


def _claims(case: Case):
    return read_draft(Path("draft.txt"), case.draft).claims


def _ragtruth(case: Case, _: list[Case]) -> Iterator[Example]:
    """Every error, and a share of the many correct sentences."""
    marked = [(Span(a, b), kind) for a, b, kind in (case.model_extra or {}).get("spans", [])]
    for claim in _claims(case):
        text = claim.prose.text
        for span, kind in (pair for pair in marked if pair[0].overlaps(claim.span)):
            at = text.find(span.of(case.draft))
            fault = Span(at, at + span.end - span.start) if at >= 0 else None
            yield Example(
                text, "wrong" if "Conflict" in kind else "absent", "", claim.context, fault
            )
            break
        else:
            if random.Random(text).random() < 0.2:
                yield Example(text, "right", "", claim.context)


def _summedits(case: Case, every: list[Case]) -> Iterator[Example]:
    """The label is for a whole summary, so it is used only if the edits are in one sentence."""
    seed = next((c for c in every if c.group == case.group and c.id.endswith("_og")), None)
    if seed is None:
        return
    before = [claim.prose.text for claim in _claims(seed)]
    edited = [claim for claim in _claims(case) if claim.prose.text not in before]
    if case.label == "supported":
        yield from (Example(c.prose.text, "right", "", c.context) for c in edited or _claims(case))
    elif len(edited) == 1:
        words = list(re.finditer(r"\S+", text := edited[0].prose.text))
        matcher = SequenceMatcher(None, " ".join(before).split(), [w[0] for w in words], False)
        changes = [
            (a, b) for kind, _, _, a, b in matcher.get_opcodes() if kind != "equal" and b > a
        ]
        fault = None
        if len(changes) == 1:
            fault = Span(words[changes[0][0]].start(), words[changes[0][1] - 1].end())
        yield Example(text, "wrong", "inconsistent", edited[0].context, fault)


def _scifact(case: Case, _: list[Case]) -> Iterator[Example]:
    label = {"supported": "right", "contradicted": "wrong", "unsupported": "absent"}[case.label]
    yield Example(case.draft, label, "")
