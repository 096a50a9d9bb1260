"""Readers of edited text."""

from helpers import write_files

from prosodic.formats.transcripts.nlp import read_nlp
from prosodic.recipe.stages.prepare import read_corpus

EPISODE = """# Not speech

**Mia Jong:** \\[01:02\\] Well, Mr. Lee has an *iPhone*... It works; really. \\[laughs\\]

Does [this site](https://example.org) load - ever?

**Break:**

**Raj:** I -- no
"""


def test_a_podcast_has_marks_paragraphs_and_nothing_that_was_not_said(tmp_path):
    words = read_corpus(
        "changelog", write_files(tmp_path, {"show/one.md": EPISODE, "news/two.md": EPISODE})
    ).reference.transcript
    assert " ".join(words.word) == "well mr lee has an iphone it works really does this site load ever i no"
    marks = {word: mark for word, mark in zip(words.word, words.labels["punctuation"], strict=True) if mark != "none"}
    assert marks == {
        "well": "comma",
        "iphone": "period",
        "works": "_",
        "really": "period",
        "load": "comma",
        "ever": "question",
        "i": "comma",
        "no": "_",
    }
    assert words.word[words.labels["paragraph"] == "1"].tolist() == ["really", "ever", "no"]
    assert set(words.labels["spelling"]) == {"_", "iPhone"} and list(words.streams) == [
        ("one", "Mia_Jong"),
        ("one", "Raj"),
    ]


def test_a_bulletins_breaks_part_its_topics(tmp_path):
    words = read_corpus(
        "news", write_files(tmp_path, {"show/one.md": EPISODE, "news/two.md": EPISODE})
    ).reference.transcript
    assert list(words.recordings) == ["two"] and words.labels["topic"].tolist() == ["0"] * 14 + ["1"] * 2


def test_interviews_are_english_and_the_host_does_not_dominate(tmp_path):
    text = "# Title\n\n### Guest:\nWhy &amp; how?\n\n> (laughter)\n\n" + "".join(
        f"### Audrey Tang:\nPoint {n}.\n\n" for n in range(4)
    )
    files = {"2019-01-01-a.md": text, "2024-01-01-b.md": text, "2019-01-02-c.md": "### 甲：\n今天天氣很好。"}
    assert (
        " ".join(read_corpus("interviews", write_files(tmp_path, files)).reference.transcript.word)
        == "why and how point 0 point 1"
    )


def test_speeches_have_speakers_and_no_written_messages(tmp_path):
    text = "President: A. Name\n\nGood day. (Applause.)\n\nQ. Why?\n\nTHE PRESIDENT. Because.\n"
    files = {"1961-01-01-press.txt": text, "1961-01-02-veto-message.txt": text, "1861-01-01-old.txt": text}
    words = read_corpus("speeches", write_files(tmp_path, files)).reference.transcript
    assert list(zip(words.word, words.speaker, strict=True))[1:] == [
        ("day", "THE_PRESIDENT"),
        ("why", "Q"),
        ("because", "THE_PRESIDENT"),
    ]


def test_the_stop_of_a_title_ends_no_sentence(tmp_path):
    path = write_files(tmp_path, {"a": "token|speaker|ts|endTs|punctuation\nMr|1|||.\nLee|1|||.\n"}) / "a"
    assert read_nlp(path, "a").labels["sentence"].tolist() == ["0", "1"]
