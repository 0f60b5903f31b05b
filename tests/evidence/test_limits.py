"""Input past a limit is refused in little memory, and odd input within it is read."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from dac.drafts.draft import read_draft
from dac.errors import DacError
from dac.verify.plan import Request, prepare
from support import write
from support.documents import archive, claims, readings, source, w_paragraph, word_file, workbook

MB = 1_000_000
ROSE = "Revenue rose 12% in 2023."
# The cap is set once the imports are done, so that it bounds what the input alone takes.
CAPPED = """
import resource, sys
from pathlib import Path
import psutil
import dac.evidence.readers.excel, dac.text.latex, dac.text.word
from dac.errors import DacError
from dac.evidence import readers
from dac.text.files import SOURCE_LIMIT, read_bytes
from dac.verify.plan import Request, prepare
cap = psutil.Process().memory_info().vms + 100_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in map(Path, sys.argv[1:]):
    try:
        if path.stem == "draft":
            prepare(Request(path))
        else:
            readers.read(read_bytes(path, SOURCE_LIMIT), path)
    except DacError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap")
def test_each_limit_is_refused_under_a_cap_on_memory(tmp_path):
    for name, size in (("draft.txt", 5 * MB + 1), ("source.pdf", 5000 * MB)):
        with (tmp_path / name).open("wb") as file:
            file.truncate(size)
    with (
        zipfile.ZipFile(tmp_path / "source.xlsx", "w", zipfile.ZIP_DEFLATED, True, 1) as bomb,
        bomb.open("big.xml", "w") as member,
    ):
        for _ in range(201):
            member.write(b" " * MB)
    files = {f"many/draft.evidence/{n}.txt": "" for n in range(5001)} | {"many/draft.md": ROSE}
    files |= {"draft.docx": word_file(*[w_paragraph("word " * 100_000)] * 11)}
    files |= {"draft.tex": r"\input{a}\input{b}", "a.tex": "%" * 3 * MB, "b.tex": "%" * 3 * MB}
    files |= {"source.docx": (tmp_path / "source.xlsx").read_bytes()}
    files |= {"source.csv": "a,b\n" * 5000 + "a," * 16_000 + "stray"}
    limits = {
        "draft.txt": "5 MB",
        "draft.docx": "5 MB",
        "draft.tex": "5 MB",
        "source.pdf": "200 MB",
        "source.xlsx": "200 MB",
        "source.docx": "200 MB",
        "source.csv": "20,000,000 cells",
        "many/draft.md": "5,000 sources",
    }
    command = [sys.executable, "-c", CAPPED, *limits]
    result = subprocess.run(command, cwd=write(tmp_path, files), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for limit, message in zip(limits.values(), result.stdout.splitlines(), strict=True):
        assert f"limit of {limit}" in message


def test_an_editors_buffer_has_the_same_limit():
    with pytest.raises(DacError, match="limit of 5 MB"):
        read_draft(Path("d.md"), "a" * (5 * MB + 1))


def test_exactly_as_many_sources_as_the_limit_are_taken(tmp_path):
    write(tmp_path, {f"d.evidence/{n}.txt": "" for n in range(5000)} | {"d.md": ROSE})
    assert len(prepare(Request(tmp_path / "d.md")).evidence.sources) == 5000


@pytest.mark.parametrize(("name", "filler"), [("d.txt", "."), ("d.md", "a"), ("d.tex", "1")])
def test_a_line_of_a_million_characters(name, filler):
    assert claims(f"{filler * MB}\n\nIt rose in 2023.", name)[-1] == "It rose in 2023."


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.html"])
def test_a_source_of_one_long_line_loses_nothing_and_fits_the_judge(name):
    found = readings(name, "words " * (MB // 6) + "last")
    assert max(map(len, found)) < 1000 and "last" in found[-1]


def test_a_sentence_too_long_to_judge_is_unchecked(check):
    report = check({"d.md": "It rose " * 1000 + "in 2023.", "d.evidence/a.txt": ROSE})
    assert report.verdict == "unchecked" and not report.complete


def test_deep_nesting_is_read_or_refused_by_name():
    assert claims("> " * 5000 + ROSE) == claims("[" * 5000 + "]" * 5000 + "\n\n" + ROSE) == [ROSE]
    assert readings("a.html", "<div>" * 5000 + ROSE) == [ROSE]
    with pytest.raises(DacError, match=r"d\.tex is nested too deeply"):
        claims("{" * 5000 + "a" + "}" * 5000, "d.tex")
    with pytest.raises(DacError, match=r"a\.docx cannot be read"):
        source("a.docx", word_file("<w:sdt>" * 5000 + "</w:sdt>" * 5000))


def test_macros_that_multiply_stay_small():
    text = r"\def\a{ha }" + r"\def\a{\a\a\a\a}" * 50 + r"It said \a in 2023."
    assert len(claims(text, "d.tex")[0]) < 300


def test_a_sheet_that_overstates_its_size_is_read_as_it_is():
    with zipfile.ZipFile(io.BytesIO(workbook({"S": [["a", "b"], [1, 2]]}))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(b'ref="A1:B2"', b'ref="A1:XFD1048576"')
    assert readings("a.xlsx", archive(members)) == ["S: a is 1; b is 2."]
