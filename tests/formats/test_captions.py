"""Captions, NIST files and data directories as they really come."""

import json

import numpy as np
import pytest
from helpers import segmenter, write_files

from prosodic import Transcript
from prosodic.formats.names import split_names
from prosodic.formats.times import repaired
from prosodic.pipeline.read import read_speech


@pytest.fixture
def read(tmp_path):
    def reading(name, text, **others):
        return read_speech([write_files(tmp_path, {name: text}) / name], **others).words

    return reading


def srt(*cues):
    return "".join(
        f"{n}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n\n" for n, (start, end, text) in enumerate(cues, 1)
    )


def test_rolling_captions_give_each_word_once(read):
    words = read(
        "a.vtt",
        "WEBVTT\n\n00:01.000 --> 00:02.000 align:start\n \nthe<00:01.400><c> tide</c><00:01.700><c> is</c>\n\n"
        "00:02.000 --> 00:02.010\nthe tide is\n \n\n"
        "00:02.010 --> 00:03.000\nthe tide is\nturning<00:02.500><c> now</c>\n",
    )
    assert list(zip(words.word, words.start, strict=True)) == [
        ("the", 1),
        ("tide", 1.4),
        ("is", 1.7),
        ("turning", 2.01),
        ("now", 2.5),
    ]


def test_growing_captions_give_each_word_once_but_a_real_repeat_stays(read):
    assert (
        " ".join(read("a.srt", srt((0, 1, "the"), (1, 2, "the tide"), (2, 3, "the tide is out"))).word)
        == "the tide is out"
    )
    assert " ".join(read("a.srt", srt((0, 1, "No."), (1, 2, "No."), (2, 3, "No."))).word) == "No. No. No."


def test_highlighted_words_get_their_own_times(read):
    words = read(
        "a.srt",
        srt(
            (0, 1, "<u>Go</u> on."),
            (1, 2, "Go on."),
            (2, 3, "Go <u>on.</u>"),
            (3, 4, "<u>Go</u> on."),
            (4, 5, "Go <u>on.</u>"),
        ),
    )
    assert list(zip(words.word, words.start, words.end, strict=True)) == [
        ("Go", 0, 1),
        ("on.", 2, 3),
        ("Go", 3, 4),
        ("on.", 4, 5),
    ]


def test_a_number_is_a_word_where_cues_have_none(read):
    assert (
        read("a.srt", "00:00:01,000 --> 00:00:02,000\nit was\n66\n\n00:00:03,000 --> 00:00:04,000\nthen\n").word[2]
        == "66"
    )


def test_cues_are_sorted_and_overlaps_do_not_go_back(read):
    words = read("a.srt", srt((3, 8, "and then left"), (1, 6, "we ate lunch")))
    assert " ".join(words.word) == "we ate lunch and then left" and words.end[2] == 3


def test_joined_files_follow_each_other(read):
    with pytest.warns(UserWarning, match="times begin again"):
        words = read("a.srt", srt((1, 2, "one"), (3, 4, "two")) + "\ufeff" + srt((1, 2, "three")))
    assert list(zip(words.word, words.start, strict=True)) == [("one", 1), ("two", 3), ("three", 5)]


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["Mia de Jong: Hello", "there", "Raj Patel (host): Hi"], ["Mia de Jong", None, "Raj Patel (host)"]),
        (["mia jong: hello", "raj patel: hi"], ["mia jong", "raj patel"]),
        (["0: hello", "1: hi"], ["0", "1"]),
        (["Mia: one", "Mia: two"], ["Mia", "Mia"]),
        (["Mia: hello", "Raj: hi", "Note: it is late", "following: this"], ["Mia", "Raj", None, None]),
        (["First: mix it", "Second: bake it"], [None, None]),
        (["He said this: no", "And she said: yes"], [None, None]),
        (["at 10:30 we met", "at 11:30 we left"], [None, None]),
    ],
)
def test_names_are_told_from_words(lines, names):
    assert [name for name, _ in split_names(lines)] == names


def test_names_keep_their_spaces_in_every_output(tmp_path):
    path = (
        write_files(tmp_path, {"a.srt": srt((1, 3, "Mia Jong: Good morning."), (4, 6, "Raj Patel: Hello there."))})
        / "a.srt"
    )
    result = segmenter().segment(path)
    assert result.format() == "Mia Jong: Good morning.\nRaj Patel: Hello there.\n"
    assert "Raj Patel: Hello" in result.format("srt") and "<v Raj Patel>Hello" in result.format("vtt")
    assert json.loads(result.format("json"))["words"][0]["speaker"] == "Mia Jong"


def test_otters_text_has_names_and_times(read):
    words = read("a.txt", "Mia Jong  0:03\nGood morning.\n\nRaj  1:10\nHello.\n")
    assert (
        list(zip(words.word, words.speaker, strict=True))[1:] == [("morning.", "Mia Jong"), ("Hello.", "Raj")]
        and words.start[2] == 70
    )


def test_styling_survives(tmp_path):
    path = (
        write_files(
            tmp_path, {"a.srt": srt((1, 4, '{\\an8}we read <i>war and peace</i> <font color="red">last year</font>'))}
        )
        / "a.srt"
    )
    result = segmenter(punctuation="keep").segment(path)
    assert '{\\an8}we read <i>war and peace</i> <font color="red">last year</font>' in result.format("srt")
    assert "\nwe read <i>war and peace</i> last year\n" in result.format("vtt")


@pytest.mark.parametrize(
    "text", ["she scored 9.5 8.5 points", "room 1 3.5 2.5 metres\nroom 2 4.5 3.5 metres", "[[ unclear ]] so"]
)
def test_text_with_numbers_or_brackets_is_text(read, text):
    assert read("a.txt", text).word.tolist() == text.split()


def test_nist_columns_and_alternations(read):
    rows = ["0 .2 so .9 lex mia", "* * <ALT_BEGIN>", ".2 .2 @", "* * <ALT>", ".2 .2 uh", "* * <ALT_END>", ".4 .2 sil"]
    rows += [".6 .2 cough NA non-lex mia", "1 .2 yes .5 lex raj", "nan .2 sure .5 lex raj"]
    words = read("a.ctm", "".join(f"m 1 {row}\n" for row in rows))
    assert list(zip(words.word, words.speaker, strict=True)) == [
        ("so", "mia"),
        ("[cough]", "mia"),
        ("yes", "raj"),
        ("sure", "raj"),
    ]
    assert words.confidence[2] == 0.5 and np.isnan(words.start[3])


def test_rttm_with_spaces_and_other_types(read, tmp_path):
    turns = "CB my talk 1 0.6 <NA> <NA> clausal A <NA>\nSPEAKER my talk 1 0 2 <NA> <NA> Mia Jong <NA> <NA>\n"
    write_files(tmp_path, {"r": turns + "SPEAKER my talk 1 3 2 <NA> <NA> B <NA> <NA>\n"})
    assert read("my talk.srt", srt((0, 2, "hi"), (3, 5, "hello")), rttm=tmp_path / "r").speaker.tolist() == [
        "Mia Jong",
        "B",
    ]


def directory(tmp_path, **files):
    return read_speech(
        [write_files(tmp_path, {name.replace("_ctm", ".ctm"): text for name, text in files.items()})]
    ).words


def test_segments_may_be_open_ended_and_have_a_channel(tmp_path):
    words = directory(tmp_path, segments="u r 1 2 0\nv r 3.000 -1.000\n", text="u a b\nv c\n", utt2spk="u s\nv s\n")
    assert (words.start[0], words.end[1], words.start[2]) == (1, 2, 3)


def test_overlapping_segments_keep_their_own_words(tmp_path):
    ctm = "r 1 0 1 it\nr 1 1.2 .2 mhm\nr 1 1.5 1 is\nr 1 3 1 late\n"
    words = directory(
        tmp_path, segments="u r 0 4\nv r 1 2\n", text="u it is late\nv mhm\n", utt2spk="u s\nv t\n", words_ctm=ctm
    )
    assert dict(zip(words.word, words.speaker, strict=True)) == {"it": "s", "mhm": "t", "is": "s", "late": "s"}


def test_two_sides_are_one_conversation(tmp_path):
    sides = {"reco2file_and_channel": "c-A c A\nc-B c B\n", "segments": "u c-A 0 1\nv c-B 1 2\n"}
    assert list(directory(tmp_path, text="u hi\nv hello\n", utt2spk="u s\nv t\n", **sides).streams) == [
        ("c", "s"),
        ("c", "t"),
    ]


@pytest.mark.parametrize("seed", range(20))
def test_repair_keeps_the_words_in_order_and_most_times(seed):
    rng, start = np.random.default_rng(seed), np.arange(40.0)
    end, spoiled = start + 0.5, rng.choice(40, 4, replace=False)
    start[spoiled] = rng.choice([np.nan, -0.01, -50, 39.9, np.inf, 1e12], 4)
    words = repaired(Transcript.of(list(map(str, range(40))), start, end))
    known = words.start[~np.isnan(words.start)]
    assert len(known) >= 36 and (np.diff(known) >= 0).all() and known.min() >= 0 and not (words.end < words.start).any()
