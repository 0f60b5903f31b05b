"""The examples, checked as a user would, with the real model."""

import json
import shutil

import pytest

from support import ROOT, run

pytestmark = pytest.mark.usefixtures("model")


@pytest.fixture
def example(tmp_path):
    def example(name, wrong):
        """The folder's one draft. `wrong` gives, for each planted error, where it is refuted."""
        folder = shutil.copytree(ROOT / "examples" / name, tmp_path / name)
        result = run("check", ".", "--format", "json", cwd=folder)
        assert result.returncode == 1, result.stdout + result.stderr
        [draft] = json.loads(result.stdout)["drafts"]
        flagged = [f for f in draft["findings"] if f["verdict"] in ("contradicted", "doubtful")]
        assert len(flagged) == len(wrong), [finding["text"] for finding in flagged]
        for words, place in wrong.items():
            passage = sentence(draft, words)["evidence"][0]
            assert sentence(draft, words) in flagged and place.items() <= passage.items()
        return draft

    return example


def sentence(draft, words):
    [finding] = [finding for finding in draft["findings"] if words in finding["text"]]
    return finding


def test_a_word_article_with_footnotes_and_a_transcript(example):
    wrong = {
        "£1.8 million": {"path": "library.evidence/council-report.docx", "paragraph": 4},
        "open on Sundays": {"locator": "Nadia Okafor at 00:04:13"},
    }
    draft = example("word", wrong)
    for words in ("a lift", "eleven years", "queue around the block"):
        assert sentence(draft, words)["verdict"] == "supported"


def test_a_latex_paper_with_a_bibliography_and_pdfs(example):
    wrong = {
        "still alive": {"path": "papers/trial.pdf", "page": 1},
        "worsened": {"path": "papers/survey.pdf", "page": 1},
    }
    draft = example("latex", wrong)
    assert sentence(draft, "worsened")["path"] == "sections/background.tex"
    assert sentence(draft, "Starfish")["verdict"] == "supported"
    miscited = sentence(draft, "Dredging")
    assert miscited["verdict"] == "unsupported" and "survey.pdf" in miscited["message"]
    assert [problem["code"] for problem in draft["problems"]] == ["no-file"]


def test_a_report_with_a_workbook(example):
    wrong = {
        "highest sales": {"sheet": "Shops"},
        "£215,000": {"sheet": "Shops", "cell": "C6"},
        "energy fell": {"sheet": "Costs"},
    }
    draft = example("workbook", wrong)
    assert sentence(draft, "£215,000")["fix"]["text"] == "£251,000"
    for words in ("total sales", "7.5%", "4 March 2019", "flour"):
        assert sentence(draft, words)["verdict"] == "supported"
