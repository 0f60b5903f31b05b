"""Twenty drafts under thousands of random edits, and what the server keeps or loads."""

import json
import random

import psutil
from hypothesis import given
from hypothesis import strategies as st

from dac.findings import Span
from dac_server.lsp.change import Change
from dac_server.lsp.positions import Text
from support import run, write
from support.lsp import FACTS, editor

NAMES = [f"draft-{n}.md" for n in range(20)]
SENTENCES = [*FACTS.splitlines(), "The ferry carried 7 passengers.", "The bridge opened in 1999."]
SENTENCES += ["It is true that 12 × 12 = 145.", "Owls hunt at night.", "Why 😀?"]
PIECES = ["7", "a", " ", ". ", "\n", "\n\n", "\r\n", "\f", "\u2028", "😀", "é", "**", "`", "- "]


def edited(text, chance):
    start = chance.randint(0, len(text))
    if len(text) > 400 or chance.random() < 0.2:
        return text[:start] + text[start + chance.randint(1, 60) :]
    if chance.random() < 0.4:
        return text[:start] + chance.choice(PIECES) + text[start:]
    start = text.find("\n\n", start) + 1 or len(text)
    return f"{text[:start]}\n\n{chance.choice(SENTENCES)}\n\n{text[start:]}"


async def storm(client, texts, chance, steps):
    for step in range(steps):
        name = chance.choice(NAMES)
        if client.uri(name) not in client.texts:
            client.open(name, texts[name])
        elif chance.random() < 0.05:
            client.close(name)
        else:
            texts[name] = edited(texts[name], chance)
            client.change(name, texts[name])
        if step % 10 == 0:  # Lets checks get under way, so that edits fall into every phase.
            await client.run("dac.stats")
        if step % 200 == 0 and client.uri(name) in client.texts:
            await client.settled(name)
    for name in NAMES:
        if client.uri(name) not in client.texts:
            client.open(name, texts[name])
    for name in NAMES:
        await client.settled(name)


def underlined(draft):
    """What a report of `dac check` would have an editor show."""
    for finding in draft["findings"]:
        if finding["verdict"] != "supported":
            at = finding["focus"] or finding
            code = "arithmetic" if finding["kind"] == "arithmetic" else finding["verdict"]
            yield at["start"], at["end"], code, finding["message"]


async def test_the_last_diagnostics_equal_a_fresh_check_and_nothing_is_left(tmp_path):
    chance = random.Random(8)
    texts = {name: "\n\n".join(chance.sample(SENTENCES, 5)) for name in NAMES}
    rule = '[[drafts]]\nmatch = "*.md"\nevidence = "facts.txt"\n'
    write(tmp_path, {"facts.txt": FACTS, "dac.toml": rule})
    async with editor(tmp_path, debounce=0, env={"SCRIPTED_DELAY": "0.001"}) as client:
        idle = await client.run("dac.stats")
        await storm(client, texts, chance, 1000)
        memory = psutil.Process(client._server.pid).memory_info().rss
        write(tmp_path, {"facts.txt": FACTS.replace("410", "7")})
        await storm(client, texts, chance, 3000)
        assert psutil.Process(client._server.pid).memory_info().rss < memory + 20e6

        write(tmp_path, texts)
        fresh = run("check", *NAMES, "--format=json", "--no-cache", cwd=tmp_path, scripted=True)
        codes = set()
        for draft in json.loads(fresh.stdout)["drafts"]:
            text = texts[draft["path"]]
            shown = [
                (*client.span(text, d.range), d.code, d.message)
                for d in await client.settled(draft["path"])
                if d.code != "all-unsupported"
            ]
            assert sorted(shown) == sorted(underlined(draft)), text
            codes |= {code for _, _, code, _ in shown}
        assert codes == {"contradicted", "unsupported", "arithmetic"}

        for name in NAMES:
            client.close(name)
        await client.until(lambda: not any(client.diagnostics.values()))
        after = await client.run("dac.stats")
        assert (after["documents"], after["tasks"]) == (0, idle["tasks"])


TEXTS = st.text("ab. \r\n\f\u2028é😀", max_size=30)


@given(TEXTS, st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_every_offset_survives_the_trip_to_a_position(string, encoding):
    text = Text(string, encoding)
    for offset in range(len(string) + 1):
        if string[max(offset - 1, 0) : offset + 1] != "\r\n":
            assert text.offset(text.position(offset)) == offset


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_a_stretch_that_is_followed_keeps_its_text(before, old, new, after):
    was, now = before + old + after, before + new + after
    change = Change(was, now)
    for span in (Span(a, b) for b in range(len(was) + 1) for a in range(b)):
        moved = change.follow(span)
        assert moved is None or moved.of(now) == span.of(was)
        assert moved or not (span.end < len(before) or span.start > len(before + old))
