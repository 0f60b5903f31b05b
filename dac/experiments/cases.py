"""Labelled cases: read from dac's format, HaluEval's or SciFact's, or generated."""

import gzip
import json
import random
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from dac.cache import digest
from dac.errors import DacError
from dac.text.files import SOURCE_LIMIT, decode, read_bytes, refuse_past

Label = Literal["supported", "contradicted", "unsupported", "inconsistent"]
_SCIFACT: dict[str, Label] = {"SUPPORT": "supported", "CONTRADICT": "contradicted"}


class Item(BaseModel):
    """Items of one `group` are not independent: they share a source document."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    group: str


class Case(Item):
    model_config = ConfigDict(extra="allow")  # Such as `rationale`, for whoever wants it.

    evidence: str
    draft: str
    label: Label
    title: str = ""
    context: str = ""
    domain: str = ""
    format: str = ""
    task: Literal["hallucination", "article"] = "hallucination"

    @property
    def document(self) -> str:
        if not self.title:
            return self.evidence
        if self.format == "csv":  # As one cell, or a title with a comma would pass for the header.
            return '"{}"\n{}'.format(self.title.replace('"', '""'), self.evidence)
        return f"{self.title}\n\n{self.evidence}"

    @property
    def sources(self) -> dict[str, str]:
        return {"evidence.csv" if self.format == "csv" else "evidence.txt": self.document}


class Pair(Item):
    a: int
    b: int


def pairs(seed: int = 0) -> list[Pair]:
    """The paper's 200 pairs of 5-digit integers."""
    draw = random.Random(seed).random  # The one method whose results Python keeps stable.
    numbers = [(10_000 + int(draw() * 90_000), 10_000 + int(draw() * 90_000)) for _ in range(200)]
    return [Pair(id=f"{a}x{b}", group=f"{a}x{b}", a=a, b=b) for a, b in numbers]


def load_cases(path: Path) -> list[Case]:
    corpus = cache(lambda: _corpus(path.with_name("corpus.jsonl")))
    cases: list[Case] = []
    for number, line in _lines(path):
        with _blaming(path, number):
            row = json.loads(line)
            json.dumps(row, ensure_ascii=False).encode()  # JSON allows what UTF-8 does not.
            if "hallucinated_summary" in row:
                cases += _halueval(row, number)
            elif "cited_doc_ids" in row:
                cases += _scifact(row, corpus())
            else:
                given = {name: value for name, value in row.items() if value is not None}
                defaults = {"id": number, "group": digest(row.get("evidence"))[:12]}
                cases.append(Case.model_validate(defaults | given))
    if not cases:
        raise DacError(f"{path.name} holds no cases. Is it the right file?", "bad-set")
    ((id, count),) = Counter(case.id for case in cases).most_common(1)
    if count > 1:
        raise DacError(f"{path.name} has {count} cases with the id {id!r}. Rename them.", "bad-set")
    return cases


def _halueval(row: dict[str, Any], number: int) -> Iterator[Case]:
    labels: dict[str, Label] = {"right": "supported", "hallucinated": "inconsistent"}
    document = row["document"]
    for kind, label in labels.items():
        id, draft = f"halueval-{number}-{kind}", row[f"{kind}_summary"]
        yield Case(id=id, group=digest(document)[:12], evidence=document, draft=draft, label=label)


def _scifact(row: dict[str, Any], corpus: dict[str, tuple[str, str]]) -> Iterator[Case]:
    for paper in dict.fromkeys(map(str, [*row["cited_doc_ids"], *row["evidence"]])):
        if paper not in corpus:
            raise DacError(f"corpus.jsonl lacks abstract {paper}. Use SciFact's own.", "bad-set")
        title, abstract = corpus[paper]
        rationales = row["evidence"].get(paper)
        yield Case(
            id=f"scifact-{row['id']}-{paper}",
            group=paper,
            title=title,
            evidence=abstract,
            draft=row["claim"],
            label=_SCIFACT[rationales[0]["label"]] if rationales else "unsupported",
        )


def _corpus(path: Path) -> dict[str, tuple[str, str]]:
    if not path.exists():
        raise DacError("SciFact's claims need its corpus.jsonl. Put it beside them.", "bad-set")
    papers = {}
    for number, line in _lines(path):
        with _blaming(path, number):
            row = json.loads(line)
            papers[str(row["doc_id"])] = row["title"], " ".join(s.strip() for s in row["abstract"])
    return papers


def _lines(path: Path) -> list[tuple[int, str]]:
    if path.suffix == ".gz" and path.is_file():
        try:
            with gzip.open(path) as file:
                data = file.read(SOURCE_LIMIT + 1)
        except (OSError, EOFError, zlib.error) as error:
            message = f"{path.name} cannot be unpacked. Download it again."
            raise DacError(message, "bad-set") from error
        refuse_past(SOURCE_LIMIT, len(data), f"{path.name}, unpacked,")
    else:
        data = read_bytes(path, SOURCE_LIMIT)
    lines = enumerate(decode(data, path.name).split("\n"), 1)
    return [(number, line) for number, line in lines if line.strip()]


@contextmanager
def _blaming(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        fault = "this is not a case as one JSON object"
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            fault = f"`{'.'.join(map(str, first['loc']))}` is wrong. {first['msg']}"
        elif isinstance(error, UnicodeEncodeError):
            fault = "it holds half of a Unicode surrogate pair"
        elif isinstance(error, KeyError):
            fault = f"{error} is missing or unknown"
        message = f"{path.name}, line {number}: {fault}. docs/eval.md gives the formats."
        raise DacError(message, "bad-set") from error
