"""The editor gives what `dac check` gives."""

import json
import shutil

import pytest

from support import ROOT, run
from support.lsp import editor

EXAMPLES = ROOT / "examples"
# An editor shows no Word file as text.
DRAFTS = [path for path in sorted(EXAMPLES.glob("*/*")) if path.suffix in (".md", ".tex")]


@pytest.mark.parametrize("draft", DRAFTS, ids=lambda path: path.name)
async def test_an_example_gets_the_same_findings(tmp_path, model, draft):
    folder = shutil.copytree(draft.parent, tmp_path / "example")
    result = run("check", draft.name, "--format", "json", cwd=folder)
    [report] = json.loads(result.stdout)["drafts"]
    open_ones = [f for f in report["findings"] if f["verdict"] != "supported"]
    assert any(finding["verdict"] == "contradicted" for finding in open_ones)

    async with editor(folder, real=True) as client:
        await client.checked(draft.name)
        claims = await client.run("dac.claims", client.uri(draft.name), True)
        shown = {uri: list(found) for uri, found in client.diagnostics.items()}

    def facts(finding):
        return finding["verdict"], finding["message"]

    assert sorted(map(facts, claims)) == sorted(map(facts, report["findings"]))
    for finding in open_ones:
        text = (folder / finding["path"]).read_bytes().decode()
        [found] = [
            found
            for found in shown[client.uri(finding["path"])]
            if found.message == finding["message"]
            if finding["start"] <= client.span(text, found.range)[0] < finding["end"]
        ]
        assert found.code == (finding["verdict"] if finding["kind"] == "claim" else "arithmetic")
    rest = [d for found in shown.values() for d in found if d.code != "in-part"]
    assert len(rest) == len(open_ones) + len(report["problems"])
