"""Who says what, in transcripts of every format."""

import pytest

from support.documents import readings, source, w_paragraph, word_file

WORDS = ["Did you buy the boats?", "Yes, I bought 12.", "When did you pay?", "I paid in May."]


def said(name, data):
    return [(unit.speaker, unit.reading) for unit in source(name, data).units]


def cues(*texts):
    timed = (f"{n}\n00:00:{n:02}.000 --> 00:00:{n:02}.900\n{t}" for n, t in enumerate(texts, 1))
    return "WEBVTT\n\n" + "\n\n".join(timed)


@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n"])
@pytest.mark.parametrize(
    ("form", "first", "second"),
    [
        ("{}: ", "Ana Ruiz", "tom park"),
        ("{}: ", "JUSTICE VALE", "MR. LONG"),
        ("{}: ", "Interviewer", "P3"),
        ("{} | Acme: ", "Kim Lee", "Éva Tóth"),
        ("[00:01:02] {} (she/her): ", "Kim Lee", "Ruiz, Ana"),
        ("{} (01:02):\n", "Speaker 1", "Speaker 2"),
        ("{}. ", "Q", "A"),
        ("{}. ", "CHAIR VALE", "Mr. LONG"),
        ("{}\n", "Operator", "Ana Ruiz"),
        ("{} -- Chief Financial Officer\n", "Kim Lee", "Ana Ruiz"),
        ("{}  0:05\n", "Kim Lee", "Ana Ruiz"),
    ],
)
def test_a_label_of_any_form_becomes_the_speaker(form, first, second, gap):
    turns = list(zip([first, second] * 2, WORDS, strict=True))
    assert said("a.txt", gap.join(form.format(who) + words for who, words in turns)) == turns


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.docx", "a.vtt"])
def test_speakers_in_each_format(name):
    turns = list(zip(["Ana Ruiz", "tom park"] * 2, WORDS, strict=True))
    data = {
        "a.md": "\n".join(f"**{who}:** {words}" for who, words in turns),
        "a.html": "".join(f"<p><b>{who}</b>: {words}" for who, words in turns),
        "a.docx": word_file(*(w_paragraph(f"{who}: {words}") for who, words in turns)),
        "a.vtt": cues(*(f"{who}: {words}" for who, words in turns)),
    }
    assert said(name, data[name]) == turns


def test_a_turn_lasts_until_another_may_have_begun():
    text = """Ana: Did you go?\n\nTom: I did. The point is: it rained.\n\nIt was cold.
Ana: And then you\ntom: I left.\n\nTHE MAN IN THE HAT: I stayed.\n\nAna: Why?"""
    assert said("a.txt", text)[1:] == [
        ("Tom", "I did."),
        ("Tom", "The point is: it rained."),
        ("Tom", "It was cold."),
        ("Ana", "And then you"),
        ("tom", "I left."),
        ("", "THE MAN IN THE HAT: I stayed."),
        ("Ana", "Why?"),
    ]


def test_a_job_under_a_name_is_not_the_speaker():
    heads = ["Kim Lee\n\nBrae Partners", "Ana Ruiz\n\nChief Executive Officer"] * 2
    text = "\n\n".join(f"{head}\n\n{words}" for head, words in zip(heads, WORDS, strict=True))
    assert [who for who, words in said("a.txt", text) if words in WORDS] == [
        "Kim Lee",
        "Ana Ruiz",
    ] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Methods: We counted nests.\n\nResults: We found 12.\n\nNote: You may disagree.",
        "Alby: 12 boats.\nBrae: 4 boats.\nAlby: 3 piers.\nBrae: 1 pier.",
        "Risk: We may flood.\n\nPlan: We plan for that risk.\n\n" * 2,
        "North America\n\nWe sold 12.\n\nAsia Pacific\n\nWe sold 4.\n\n" * 2,
        "A. We count nests.\n\nB. We count eggs.\n\nA. We rest.",
    ],
)
def test_an_ordinary_document_has_no_speakers(text):
    assert not any(who for who, _ in said("a.txt", text))


def test_a_meeting_names_people_as_they_typed_it_and_an_unnamed_cue_is_nobodys():
    names = ["Ana Ruiz", "Ana Ruiz", "Jo Bell - Alby Council", "my phone is here", "李明"]
    found = said("a.vtt", cues(*(f"{name}: Hello." for name in names), "I object."))
    assert [who for who, _ in found] == [*names[:2], "Jo Bell", *names[3:], ""]


def test_voice_tags():
    text = cues("<v\u00a0Ana\u00a0Ruiz>I came.</v> <v Tom>I left.</v>")
    assert said("a.vtt", text) == [("Ana Ruiz", "I came."), ("Tom", "I left.")]


def test_a_colon_in_a_caption_starts_no_turn():
    text = cues("Ana: We had a", "single aim: more boats.", "We got them.", "All of them.")
    assert said("a.srt", text)[0] == ("Ana", "We had a single aim: more boats.")


def test_captions_that_roll_are_read_once_and_words_said_twice_are_kept():
    rolling = cues("we bought 12", "we bought 12\n ", "we bought 12\nboats", "boats\nin May")
    assert readings("a.srt", rolling) == ["we bought 12 boats in May"]
    assert readings("a.srt", cues("No.", "No.", "Never.")) == ["No.", "No.", "Never."]


def test_an_empty_line_after_the_time():
    assert readings("a.vtt", cues("\nWe came.", "", "\nWe left.")) == ["We came.", "We left."]
