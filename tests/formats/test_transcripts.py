import contextlib
import json
import random

import numpy as np
import pytest
from helpers import write_files

from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.formats.datadir import read_datadir
from prosodic.formats.nbest import read_nbest
from prosodic.formats.nxt import read_xml
from prosodic.formats.rttm import read_rttm, with_speakers
from prosodic.formats.spans import Span
from prosodic.formats.transcripts import read_transcript
from prosodic.formats.transcripts.nlp import read_nlp
from prosodic.formats.transcripts.textgrid import format_textgrid
from prosodic.formats.watson import read_watson

WORDS = [{"word": w, "start": s, "end": s + 0.5} for w, s in (("café", 1.0), ("opens", 1.5), ("2019", 3.0))]
SAMPLES = {
    "a.ctm": ";; comment\na 1 1.0 0.5 café 0.9\na 1 1.5 0.5 opens 1\na 1 3.0 0.5 2019 1\n",
    "whisper.json": json.dumps(
        {"text": "x", "segments": [{"text": "x", "words": [w | {"word": " " + w["word"]} for w in WORDS]}]}
    ),
    "spans.json": json.dumps(
        {"segments": [{"start": 1, "end": 2, "text": " café opens"}, {"start": 3, "end": 3.5, "text": "2019"}]}
    ),
    "vosk.json": "\n".join(
        map(json.dumps, [{"partial": "café"}, {"result": WORDS[:2]}, {"text": ""}, {"result": WORDS[2:]}])
    ),
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>café</i>\nopens\n\n2\n00:00:03,000 --> 00:00:03,500\n2019\n",
    "a.vtt": "WEBVTT\nKind: captions\n\nNOTE not\nwords\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
    "caf&eacute; opens\n\n00:03.000 --> 00:03.500\n2019\n",
    "a.tsv": "start\tend\ttext\n1000\t2000\tcafé opens\n3000\t3500\t2019\n",
    "quoted.tsv": '"start"\t"end"\t"text"\n"1000"\t"2000"\t"café opens"\n"3000"\t"3500"\t"2019"\n',
    "cpp.txt": "[00:00:01.000 --> 00:00:02.000]   café opens\n[00:00:03.000 --> 00:00:03.500]   2019\n",
    "a.nlp": "token|speaker|ts|endTs|punctuation\ncafé|1|1|1.5|\nopens|1|1.5|2|\n2019|1|3|3.5|\n",
    "a.TextGrid": "".join(format_textgrid({"words": [Span(*w.values()) for w in WORDS]})),
}
SAVED_AS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines at the end": lambda text: (text + "\n\n \n").encode(),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("suffix", [True, False])
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_words(tmp_path, name, suffix, saved):
    path = tmp_path / (name if suffix else "unnamed")
    path.write_bytes(SAVED_AS[saved](SAMPLES[name]))
    words = read_transcript(path)[0]
    assert words.word.tolist() == ["café", "opens", "2019"]
    assert (words.start[0], words.end[1], words.start[2]) == (1, 2, 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("word", ["€5", "♪", "军瓷粮富", "°C"])
def test_odd_characters_do_not_change_the_encoding(tmp_path, word, encoding):
    (tmp_path / "a.txt").write_text(f"we had {word} today", encoding)
    assert word in "".join(read_transcript(tmp_path / "a.txt")[0].word)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["“Café”", "¿Qué?", "€5"])
def test_a_file_may_begin_with_a_symbol(tmp_path, word, encoding):
    (tmp_path / "a.txt").write_text(f"{word} he said", encoding)
    assert read_transcript(tmp_path / "a.txt")[0].word[0] == word


def test_another_code_page_must_be_named(tmp_path):
    (tmp_path / "a.txt").write_text("Привет всем", "cp1251")
    with pytest.raises(InputError, match="--encoding"):
        read_transcript(tmp_path / "a.txt")
    assert read_transcript(tmp_path / "a.txt", encoding="cp1251")[0].word.tolist() == ["Привет", "всем"]


def test_speakers_in_text_vtt_and_whisperx(tmp_path):
    words = [
        {"word": "in", "start": 0, "end": 1},
        {"word": "1990"},
        {"word": "no", "start": 3, "end": 4, "speaker": "B"},
    ]
    files = {
        "a.txt": "A: in\n1990\nB: no\n",
        "a.vtt": "WEBVTT\n\n00:00.000 --> 00:04.000\n<v A>in 1990</v> <v.loud B>no\n",
        "a.json": json.dumps({"segments": [{"speaker": "A", "words": words}]}),
    }
    for name in write_files(tmp_path, files).iterdir():
        assert read_transcript(name)[0].speaker.tolist() == ["A", "A", "B"]


def test_a_lone_label_is_a_word(tmp_path):
    assert read_transcript(write_files(tmp_path, {"a": "Note: one\nmore"}) / "a")[0].word[0] == "Note:"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.ctm", "a 1 0 1 x\na 1 1 y\n", "a.ctm:2: 4 fields"),
        ("a.ctm", "a 1 0,5 1 x\n", "a.ctm:1: '0,5' is not a valid time"),
        ("a.ctm", "a 1 0 1 new york\n", "a.ctm:1: 'york' follows the word"),
        ("a.ctm", "".join(f"a 1 {i} 0.5 w{i}\n" for i in range(20)) * 2, "listed twice"),
        ("a.ctm", "".join(f"a 1 {i % 5 * 0.3 + i / 1000} 0.3 w\n" for i in range(40)), "start of the recording"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nx\n\n2\n00:00:03 -> 00:00:04\ny\n", "a.srt:6: this is neither"),
        ("a.json", '{"segments": [{"text": "x"', "a.json:1: invalid JSON"),
        ("a.json", '{"other": 1}', "no words in a known form"),
        ("a.json", '{"text": "", "blocks": [{"said": "hello"}]}', "no words in a known form"),
        ("a.json", '{"segments": [{"text": "hi"}, {"said": "this would be lost"}]}', "no words in a known form"),
        ("a.tsv", "start\tend\ttext\n0\tsoon\thi\n", "a.tsv:2: 'soon' is not a valid time"),
        ("a.txt", "\0\1\2" * 9, "not text"),
        ("a.TextGrid", "nonsense", "not a readable TextGrid"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read_transcript(write_files(tmp_path, {name: text}) / name)


def test_other_encodings_are_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("привет мир".encode("cp1251"))
    assert read_transcript(tmp_path / "a.txt", encoding="cp1251")[0].word.tolist() == ["привет", "мир"]
    with pytest.raises(InputError, match="a.txt:1: not utf-8 text"):
        read_transcript(tmp_path / "a.txt", encoding="utf-8")
    with pytest.raises(InputError, match="no encoding named 'morse'"):
        read_transcript(tmp_path / "a.txt", encoding="morse")


def test_rttm_prefers_the_turn_around_a_backchannel(tmp_path):
    turns = "SPEAKER x 1 0 5 <NA> <NA> ann\nSPEAKER x 1 1.9 0.7 <NA> <NA> bob\nSPEAKER x 1 8 2 <NA> <NA> bob\n"
    words = Transcript.of(list("abcd"), [0, 2, 5.1, 7.6], [1, 2.5, 5.5, 7.9])
    assert with_speakers(words, write_files(tmp_path, {"r": turns}) / "r").speaker.tolist() == ["ann"] * 3 + ["bob"]


def test_xml_entities_are_refused(tmp_path):
    with pytest.raises(InputError, match="entities are not allowed"):
        read_xml(write_files(tmp_path, {"a": '<!DOCTYPE r [<!ENTITY a "b">]><r>&a;</r>'}) / "a")


DATA = {"utt2spk": "u s\nv s\n", "text": "u a b\nv c\n", "segments": "u r 0 1\nv r 1 2\n", "labels.x": "u 0 1\nv 1\n"}
DATA |= {"words.ctm": "u 1 0 0.5 a\nu 1 0.5 0.5 b\nr A 1.2 0.5 c\n", "phones.ctm": "u 1 0 0.5 AH1_S\n"}
NBEST = {
    "text": "u-1 a\n",
    "ac_cost": "u-1 1\n",
    "lm_cost": "u-1 2\n",
    "words.ctm": "u-1 1 0 1 a\n",
    "segments": "u r 1 2\n",
}
WATSON = '{"results": [{"final": true, "alternatives": [{"timestamps": [["a", 0, 1]]}]}]}' * 2
READERS = [({name: text}, lambda d, name=name: read_transcript(d / name)) for name, text in SAMPLES.items()] + [
    (DATA, read_datadir),
    (NBEST, read_nbest),
    ({"f": "token|speaker|ts|endTs|punctuation\nHi|1|0|1|.\n"}, lambda d: read_nlp(d / "f", "r")),
    ({"f": WATSON}, lambda d: read_watson(d / "f", "r", "s")),
    ({"f": "SPEAKER x 1 0 5 <NA> <NA> ann\n"}, lambda d: read_rttm(d / "f")),
]
SPLICES = [
    "",
    " ",
    "\n",
    "-",
    "*",
    "nan",
    "1e999",
    "null",
    "[]",
    "{}",
    '"',
    "true",
    "\0",
    "-->",
    "9" * 30,
    "\\ud800",
    "é",
]


@pytest.mark.parametrize(("files", "read"), READERS)
def test_mutated_files_are_read_or_refused_cleanly(tmp_path, files, read):
    rng, accepted = random.Random(0), 0
    for _ in range(300):
        name = rng.choice(sorted(files))
        text = files[name]
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(text) + 1)
            text = text[:place] + rng.choice(SPLICES) + text[place + rng.choice([0, 1, 3, 10]) :]
        with contextlib.suppress(InputError), np.errstate(all="raise"):
            read(write_files(tmp_path, files | {name: text}))
            accepted += 1
    assert 0 < accepted < 300
