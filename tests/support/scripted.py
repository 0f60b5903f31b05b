"""A judge with no model, for tests of logic. Run as a script, it is `dac` with this judge."""

import asyncio
import os
import re
from pathlib import Path

from dac.findings import Fix, Span, Verdict
from dac.judges.judge import NOTHING_FOUND, Ruling


class ScriptedJudge:
    """Supported if a unit has the same words; contradicted, with a fix, if a number differs.

    SCRIPTED_LOG names a file that gets a line a call, and SCRIPTED_DELAY slows each call down.
    """

    concurrency = 1
    identity = None

    def __init__(self):
        self.asked = []

    async def weigh(self, statement, search):
        if not search.hits:
            return Ruling(Verdict.UNSUPPORTED, NOTHING_FOUND)
        self.asked.append(statement.text)
        if log := os.environ.get("SCRIPTED_LOG"):
            with Path(log).open("a", encoding="utf-8") as file:
                file.write(statement.text + "\n")
        await asyncio.sleep(float(os.environ.get("SCRIPTED_DELAY", 0)))
        ours = list(re.finditer(r"\w+", statement.text))
        for hit in search.hits:
            for unit in hit.units:
                theirs = re.findall(r"\w+", hit.source.reading([unit]))
                if len(theirs) != len(ours):
                    continue
                passages = hit.source.passages([unit])
                differ = [(a, b) for a, b in zip(ours, theirs, strict=True) if a[0] != b]
                if not differ:
                    return Ruling(Verdict.SUPPORTED, f"{passages[0].where}, backs this.", passages)
                (word, right), *others = differ
                if not others and word[0].isdigit():
                    at = Span(*word.span())
                    message = f"{passages[0].where}, says {right}, not {word[0]}."
                    return Ruling(Verdict.CONTRADICTED, message, passages, 0.9, at, Fix(at, right))
        return Ruling(Verdict.UNSUPPORTED, NOTHING_FOUND)

    def retry(self):
        pass

    async def close(self):
        pass


if __name__ == "__main__":
    from dac.verify import checker
    from dac_server.cli import main

    checker.make_judge = lambda *_: ScriptedJudge()
    main()
