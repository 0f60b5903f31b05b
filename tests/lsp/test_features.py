"""Hover, going to a passage, links, completion and code actions."""

import io
import re

import pyromark
import pytest
from lsprotocol import types
from reportlab.pdfgen.canvas import Canvas

from dac.drafts.draft import read_draft
from support import write
from support.chat_server import ChatServer
from support.lsp import FACTS, FRONT, editor

WRONG = "The ferry carried 999 passengers."
A, B = 123456789, 987654321


def pdf(*pages):
    canvas = Canvas(data := io.BytesIO())
    for text in pages:
        canvas.drawString(72, 700, text)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


@pytest.fixture
async def client(tmp_path):
    write(tmp_path, {"facts.txt": FACTS})
    async with editor(tmp_path) as client:
        yield client


async def test_hover_gives_the_verdict_and_keeps_a_source_s_text_as_text(client, tmp_path):
    words = (
        "See <b>this</b>, ![x](http://a.test/x.png), *www.b.test*, `c`, d@e.test and &amp; for 7"
    )
    write(tmp_path, {"odd_*name*.txt": words})
    escaped = re.sub(r"[^\w\s]", r"\\\g<0>", words)
    text = (
        f"---\nevidence: [facts.txt, '*.txt']\n---\n\nThe bridge opened in 1932. Why?\n\n{escaped}"
    )
    await client.checked("a.md", text)
    assert await client.hover("a.md", "bridge") == (
        "**Supported** · facts.txt, line 1, backs this.\n\n> “The bridge opened in 1932.”"
    )
    assert await client.hover("a.md", "Why") is None
    await client.checked("b.md", FRONT + WRONG)
    assert "says 410, not 999" in await client.hover("b.md", "ferry")
    assert "**Contradicted** · facts.txt, line 2\n" in await client.hover("b.md", "999")
    html = pyromark.html(await client.hover("a.md", "See"))
    assert set(re.findall(r"<(\w+)", html)) == {"p", "strong", "blockquote"}
    assert "&lt;b&gt;this&lt;/b&gt;, ![x](http://a.test/x.png)" in html and "odd_*name*" in html


async def test_definition_opens_the_passage_and_a_pdf_as_text(client, tmp_path):
    write(tmp_path, {"tolls.pdf": pdf("Nothing much is here.", "The toll rose to 5 crowns.")})
    text = f"{FRONT}{WRONG} The toll rose to 8 [crowns](tolls.pdf). Owls hunt at night."
    await client.checked("a.md", text)

    async def definition(words):
        params = types.DefinitionParams(client.id("a.md"), client.at("a.md", words))
        return await client.text_document_definition_async(params)

    [place] = await definition("ferry")
    assert (place.uri, client.read(place)) == (client.uri("facts.txt"), FACTS.split("\n")[1])
    [place] = await definition("toll rose")
    assert place.uri.endswith("/tolls.pdf.txt")
    assert client.read(place) == "The toll rose to 5 crowns."
    assert await definition("Owls") is None


async def test_links_lead_to_sources_and_a_broken_one_is_marked(client, tmp_path):
    write(tmp_path, {"more/my notes.txt": FACTS})
    text = f"---\nevidence: [facts.txt, gone.pdf, ../out]\n---\n\n{WRONG} [1](more/my%20notes.txt)"
    assert (await client.checked("a.md", text))[:2] == [
        ("unchecked", "gone.pdf"),
        ("unchecked", "../out"),
    ]
    client.replace("a.md", "evidence", "title: New\nevidence")
    params = types.DocumentLinkParams(client.id("a.md"))
    first, second = await client.text_document_document_link_async(params)
    assert client.marks("a.md")[0] == ("unchecked", "gone.pdf")
    assert client.cut(client.text("a.md"), first.range) == "facts.txt"
    assert [first.target, second.target] == list(
        map(client.uri, ["facts.txt", "more/my notes.txt"])
    )


async def test_paths_complete(client, tmp_path):
    write(
        tmp_path, {"more/my notes.txt": "", "more/cat.png": "", "more/.hidden.txt": "", "a.md": ""}
    )
    for name, marked, expected in [
        ("a.md", "---\nevidence: ^\n---\n", ["more/", "facts.txt"]),
        ("a.md", "---\nevidence: [facts.txt, more/m^]\n---\n", ["my notes.txt"]),
        ("a.md", "---\r\nevidence:\r\n  - facts.txt\r\n  - more/^\r\n---\r\n", ["my notes.txt"]),
        ("a.md", FRONT + "See [this](more/^", ["my%20notes.txt"]),
        ("a.tex", "% evidence: more/^\n", ["my notes.txt"]),
        ("a.md", "---\nevidence: ../^\n---\n", []),
        ("a.md", "---\nevidence: facts.txt\ntags:\n  - ^\n---\n", []),
        ("a.md", FRONT + "evidence: ^", []),
        ("a.md", "Not a draft, so [this](^", []),
    ]:
        await client.checked(name, marked.replace("^", ""))
        params = types.CompletionParams(client.id(name), client.at(name, marked))
        items = await client.text_document_completion_async(params)
        assert [item.text_edit.new_text for item in items] == expected, marked
        typed = {client.cut(client.text(name), item.text_edit.range) for item in items}
        assert typed <= ({"m"} if "/m^" in marked else {""})


async def test_evidence_is_linked_into_any_front_matter(client, tmp_path):
    write(tmp_path, {"old.txt": "Owls hunt.", "new #1: b.txt": FACTS})
    for name, top in [
        ("a.md", ""),
        ("a.txt", "---\ntitle: Boats\n---\n"),
        ("a.md", "---\r\nevidence: old.txt\r\ntitle: Boats\r\n---\r\n"),
        ("a.md", "---\nevidence:\ntitle: Boats\n---\n"),
        ("a.md", "---\nevidence: [old.txt]  # Boats\n---\n"),
        ("a.md", "---\nevidence:\n    - old.txt  # Boats\n---\n"),
        ("a.tex", "% !TEX program = Boats\n"),
    ]:
        await client.checked(name, top + WRONG)
        client.choose = lambda titles: next(title for title in titles if "new" in title)
        for _ in range(2):
            await client.act(name, "ferry", "Link evidence")
            await client.settled(name)
        text = client.text(name)
        links = [link.target for link in read_draft(tmp_path / name, text).markup.evidence]
        assert links == ["old.txt"] * ("old" in top) + ["new #1: b.txt"], text
        assert client.marks(name) == [("contradicted", "999")]
        assert ("Boats" in text) == ("Boats" in top)
        assert text.count("\r\n") in (0, text.count("\n"))
    await client.checked("a.md", "---\ntitle: [\n---\n" + WRONG)
    await client.act("a.md", "ferry", "Link evidence")
    assert "by hand" in client.messages[-1].message


async def test_a_fix_fits_only_the_text_that_it_was_made_for(client):
    await client.checked("a.md", FRONT + WRONG)
    [old] = [a for a in (await client.actions("a.md", "999")).values() if a.is_preferred]
    assert old.title == "Change “999” to “410”"
    assert old.edit.document_changes[0].text_document.version == 1
    assert list(await client.actions("a.md", "999", only=["source"])) == [
        "Link evidence to this draft…",
        "Check this draft again",
    ]
    client.configure(debounce=60)
    await client.settled("a.md")
    client.replace("a.md", WRONG, f"The fog came. {WRONG}")
    moved = (await client.actions("a.md", "999"))[old.title].edit.document_changes[0]
    assert client.cut(client.text("a.md"), moved.edits[0].range) == "999"
    client.replace("a.md", "passengers", "crates")
    assert old.title not in await client.actions("a.md", "999")


async def test_multiplication_needs_no_evidence(client):
    for times in ("×", "*", "x", "·", r"\times"):
        await client.checked("a.md", f"😀 So {A:,} {times} {B:,} it is.")
        await client.act("a.md", "456", "Insert the exact product")
        assert client.text("a.md") == f"😀 So {A:,} {times} {B:,} = {A * B:,} it is."
        assert not any("exact" in title for title in await client.actions("a.md", "456"))

    await client.checked("a.md", f"{'9' * 5000} × {'9' * 5000}")
    await client.act("a.md", "99", "Insert the exact product")
    assert client.text("a.md").endswith(f" = {'9' * 4999}8{'0' * 4999}1")

    await client.checked("a.md", f"So {A} × {B}\r\nit is.\r\n\r\nNext.")
    actions = await client.actions("a.md", "456")
    assert not any("model" in title for title in actions)
    await client.perform(working := actions["Insert the divide-and-conquer working"])
    text = client.text("a.md")
    assert text.startswith(f"So {A} × {B}\r\nit is.\r\n\r\n```text\r\n{A} × {B} = {A * B}\r\n")
    assert text.endswith("\r\n```\r\n\r\nNext.")
    await client.perform(working)
    assert client.text("a.md") == text and "changed" in client.messages[-1].message


async def test_a_wrong_calculation_is_underlined_with_its_fix(client):
    text = "The screen is 1920 x 1080. We know that 12 × 12 = 145."
    assert await client.checked("a.md", text) == [("arithmetic", "145")]
    await client.act("a.md", "145", "Change")
    assert client.text("a.md") == text.replace("145", "144")
    assert await client.settled("a.md") == []


async def test_a_chat_model_works_a_multiplication_and_is_checked(tmp_path):
    with ChatServer(lambda request: "1,2" if "Cut" in request.prompt else "Answer: 7") as chat:
        async with editor(tmp_path, real=True, env=chat.env | {"DAC_JUDGE": "openai"}) as client:
            await client.checked("a.tex", r"So $1234 \times 5678$ it is.")
            await client.act("a.tex", "234", "Have the model")
    first, gap, *working = client.text("a.tex").split("\n")
    assert (first, gap) == (r"So $1234 \times 5678$ it is.", "")
    assert all(line.startswith("% ") for line in working)
    assert "First wrong step" in working[-1] and chat.requests
