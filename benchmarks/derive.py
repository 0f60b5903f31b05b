"""Make the sentence-level sets for `dac eval`: python benchmarks/derive.py SETS OUT

SETS holds ragtruth_summary.jsonl.gz and summedits.jsonl.gz.
"""

import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from dac.drafts.draft import Draft, read_draft
from dac.experiments.cases import Case, load_cases
from dac.findings import Span


def parse(text: str) -> Draft:
    return read_draft(Path("draft.txt"), text)


def ragtruth_sentences(cases: list[Case]) -> Iterator[Case]:
    """Each claim, labelled by the spans that people marked in it."""
    for case in cases:
        draft = parse(case.draft)
        marked = [(Span(a, b), kind) for a, b, kind in (case.model_extra or {}).get("spans", [])]
        contexts = {claim.span: claim.context for claim in draft.claims}
        for span in sorted([*contexts, *(item.span for item in draft.skipped)]):
            kinds = " ".join(kind for at, kind in marked if at.overlaps(span))
            label = (
                "contradicted" if "Conflict" in kinds else "unsupported" if kinds else "supported"
            )
            # An error in what is not taken for a claim is still an error missed.
            if span in contexts or kinds:
                yield Case(
                    id=f"{case.id}-{span.start}",
                    group=case.group,
                    evidence=case.evidence,
                    draft=span.of(case.draft),
                    context=contexts.get(span, ""),
                    label=label,
                )


def other_documents(cases: list[Case]) -> Iterator[Case]:
    """Each distinct correct sentence, against up to three other documents of its domain."""
    draw = random.Random(0)
    documents = {case.group: case for case in cases}
    seen = set()
    for case in (case for case in cases if case.label == "supported"):
        others = [
            d for d in documents.values() if d.domain == case.domain and d.group != case.group
        ]
        for claim in parse(case.draft).claims:
            if claim.prose.text not in seen:
                seen.add(claim.prose.text)
                for other in draw.sample(others, min(3, len(others))):
                    yield Case(
                        id=f"{case.id}-{claim.span.start}-{other.group}",
                        group=case.group,
                        evidence=other.evidence,
                        draft=claim.prose.text,
                        label="unsupported",
                    )


def own_sentences(cases: list[Case]) -> Iterator[Case]:
    for case in {case.group: case for case in cases}.values():
        for claim in parse(case.evidence).claims:
            yield Case(
                id=f"{case.group}-{claim.span.start}",
                group=case.group,
                evidence=case.evidence,
                draft=claim.prose.text,
                context=claim.context,
                label="supported",
            )


def save(path: Path, cases: Iterable[Case]) -> None:
    lines = [case.model_dump_json(exclude_defaults=True) for case in cases]
    path.write_text("\n".join(lines) + "\n", "utf-8")
    print(f"{path}: {len(lines):,} cases")


def main(sets: Path, out: Path) -> None:
    ragtruth = load_cases(sets / "ragtruth_summary.jsonl.gz")
    summedits = load_cases(sets / "summedits.jsonl.gz")
    out.mkdir(parents=True, exist_ok=True)
    save(out / "ragtruth_sentences.jsonl", ragtruth_sentences(ragtruth))
    save(out / "other_documents.jsonl", other_documents(summedits))
    save(out / "own_sentences.jsonl", own_sentences(ragtruth + summedits))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
