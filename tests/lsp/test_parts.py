"""A LaTeX draft in several files."""

import pytest

from support import write
from support.lsp import FACTS, editor

MAIN = r"""% evidence: facts.txt
\documentclass{article}
\newcommand{\riders}{410}
\begin{document}
The bridge opened in 1932.

\input{part}
\end{document}
"""
PART = "The ferry carried \\riders{} passengers.\n"
IN_PART = ("in-part", r"\input{part}")


@pytest.fixture(autouse=True)
def files(tmp_path):
    write(tmp_path, {"facts.txt": FACTS, "main.tex": MAIN, "part.tex": PART})


def codes(client, name):
    return [found.code for found in client.diagnostics.get(client.uri(name), [])]


@pytest.mark.parametrize("order", [("main.tex", "part.tex"), ("part.tex", "main.tex")])
async def test_a_macro_that_changes_in_the_main_file_reaches_an_open_part(tmp_path, order):
    async with editor(tmp_path) as client:
        for name in order:
            assert await client.checked(name, language="latex") == []
        assert "Supported" in await client.hover("part.tex", "ferry")
        client.replace("main.tex", "410", "999")
        await client.until(lambda: codes(client, "part.tex") == ["contradicted"])
        await client.until(lambda: client.marks("main.tex") == [IN_PART])
        client.replace("main.tex", "999", "410")
        await client.until(lambda: not codes(client, "part.tex") + codes(client, "main.tex"))


async def test_the_main_file_answers_for_a_part_that_is_closed(tmp_path):
    write(tmp_path, {"part.tex": "The ferry carried 999 passengers.\n"})
    async with editor(tmp_path) as client:
        assert await client.checked("main.tex", language="latex") == [IN_PART]
        assert codes(client, "part.tex") == ["contradicted"]
        counts = client.status("main.tex").counts
        assert (counts.supported, counts.contradicted) == (1, 1)

        await client.checked("part.tex", language="latex")
        client.replace("part.tex", "999", "410")
        await client.until(lambda: not codes(client, "main.tex"))
        client.close("part.tex")  # Unsaved, so the error is back.
        await client.until(lambda: client.marks("main.tex") == [IN_PART])
        await client.until(lambda: codes(client, "part.tex") == ["contradicted"])
        client.close("main.tex")
        await client.until(lambda: not codes(client, "part.tex"))
