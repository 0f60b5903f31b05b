"""Have the model read every example: python -m training.read WORK DOCUMENTS SETS

One or two CPU seconds an example. It can be stopped and started again, and run twice side by side.
"""

import asyncio
import pickle
import sys
from collections.abc import Iterable
from pathlib import Path

from dac.evidence import readers
from dac.evidence.index import Index
from dac.evidence.source import Source
from dac.judges.judge import Search, Statement
from dac.judges.local.premise import premises, tables_on
from training import examples
from training.scorer import KeptStates


async def read(job: examples.Job, scorer: KeptStates, path: Path) -> None:
    sources = [Source(Path(n), "", readers.read(data, Path(n))) for n, data in job.files.items()]
    index, done = Index(sources), []
    for example in job.examples:
        statement = Statement(example.text, example.context)
        search = Search(sources, index.search(example.text, example.context))
        premise = (await premises(statement, search, tables_on(statement, search), scorer))[0]
        if scorer.states(premise.text, premise.claim()):
            done.append((example, premise))
    path.write_bytes(pickle.dumps((job.name, job.origin, Search(sources, ()), done)))


def read_all(jobs: Iterable[examples.Job], work: Path) -> None:
    scorer = KeptStates(work)
    (work / "jobs").mkdir(exist_ok=True)
    for job in jobs:
        if not (path := work / "jobs" / f"{job.name}.pickle").exists():
            path.touch()  # Another process then passes over this job.
            try:
                asyncio.run(read(job, scorer, path))
            except BaseException:
                path.unlink()
                raise
            print(job.name, len(job.examples), flush=True)


if __name__ == "__main__":
    work, documents, sets = map(Path, sys.argv[1:])
    read_all(
        [*examples.with_other_subjects(examples.ours(documents)), *examples.public(sets)], work
    )
