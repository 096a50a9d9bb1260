"""Each reader on a small invented tree in its publisher's layout, and on the real corpus where that is at hand."""

import json

import numpy as np
import pytest
from helpers import ROOT, write_files

from prosodic.core.dataset import Dataset, Table
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.formats.datadir import write_datadir
from prosodic.formats.spans import Span
from prosodic.formats.transcripts.textgrid import format_textgrid
from prosodic.recipe.corpora.leaks import stretched_times
from prosodic.recipe.corpora.splits import split_recordings
from prosodic.recipe.corpora.swda import cluster_act
from prosodic.recipe.stages.prepare import read_corpus

NITE = '<nite:root xmlns:nite="http://nite.sourceforge.net/">{}</nite:root>'


def labels(words, name):
    return " ".join(words.labels[name])


def test_mrda_rows(tmp_path):
    rows = [
        ("0+1+check", "z", "check ."),
        ("2+2.5+o_k|2.5+3+we|3+3.2+we|3.2+4+start", "s^bk|qy", "o_k | we - we start ?"),
        ("5+6+but|6+7+<the>|XXXX+XXXX+{thing}", "s.%--", "but <the> {thing} =="),
    ]
    files = {
        "deep/data/Bxx001.dadb": "".join(
            f"0,0,id{i},A,{w},{t},Bxx001-c3,me1,,,,,,\n" for i, (w, t, _) in enumerate(rows)
        ),
        "deep/data/Bxx001.trans": "".join(f"id{i},x,{text}\n" for i, (_, _, text) in enumerate(rows)),
        "Words/Bxx001.A.words.xml": NITE.format('<w nite:id="w.1,001" starttime="2.5" endtime="3">we</w>'),
        "Segments/Bxx001.A.segs.xml": NITE.format('<segment nite:id="s" starttime="2" participant="me1"/>'),
        "P/Bxx001.A.prosody.xml": NITE.format(
            '<prosody f0_mean="1.5" f0_std="9" energy="2"><nite:child href="f#w.1,001"/></prosody>'
        ),
        "G/Bxx001.tops.xml": NITE.format('<top starttime="0"/><top starttime="4.5"/>'),
    }
    corpus = read_corpus("icsi", write_files(tmp_path, files)).reference
    words = corpus.transcript
    assert " ".join(words.tokens) == "okay we we start but the"
    assert labels(words, "sentence") == "1 0 0 1 0 1"
    assert labels(words, "punctuation") == "period none none question none abandoned"
    assert labels(words, "dialog-act") == "statement question question question disruption disruption"
    assert labels(words, "disfluency") == "sentence repetition fluent sentence fluent sentence"
    assert labels(words, "topic-galley") == "0 0 0 0 1 1"
    assert corpus.word_prosody.values[1].tolist() == [1.5, 9, 2] and np.isnan(corpus.word_prosody.values[0]).all()


def test_ami(tmp_path):
    def link(first, last):
        return f'<nite:child href="f#id(w{first})..id(w{last})"/>'

    def kind(number):
        return f'<nite:pointer role="dsfl-type" href="f#id(ami_dsfl_{number})"/>'

    items = ["The", "the", "T_V_", "?", "but", "th", "Fine", "."]
    extra = {3: 'punc="true"', 5: 'trunc="true"', 7: 'punc="true"'}
    elements = (
        f'<w nite:id="w{i}" starttime="{i}" endtime="{i + 1}" {extra.get(i, "")}>{w}</w>' for i, w in enumerate(items)
    )
    files = {
        "meetings.xml": NITE.format(
            '<meeting observation="M"><speaker nxt_agent="A" channel="2" global_name="S"/></meeting>'
        ),
        "M.A.words.xml": NITE.format("".join(elements)),
        "M.A.segments.xml": NITE.format(f"<segment>{link(0, 5)}</segment><segment>{link(6, 7)}</segment>"),
        "M.A.disfluency.xml": NITE.format(f"<dsfl>{kind(12)}<dsfl>{kind(19)}{link(0, 0)}</dsfl></dsfl>"),
        "M.topic.xml": NITE.format(f"<topic>{link(0, 3)}</topic><topic><topic>{link(4, 7)}</topic></topic>"),
        "audio/M.Headset-2.wav": "",
    }
    corpus = read_corpus("ami", write_files(tmp_path, files)).reference
    words = corpus.transcript
    assert " ".join(words.tokens) == "the the tv but th- fine"
    assert labels(words, "punctuation") == "none none question none abandoned period"
    assert (labels(words, "reparandum"), labels(words, "topic")) == ("1 0 0 0 0 0", "0 0 0 1 1 1")
    assert corpus.audio == {("M", "S"): str(tmp_path / "audio/M.Headset-2.wav")}


def test_earnings(tmp_path):
    header = "token|speaker|ts|endTs|punctuation|case\n"
    files = {
        "e/nlp_references/1.nlp": header + "Hello|0||||UC\n<inaudible>|0|||.|LC\nso|1|||…|LC\nyes|1|||!|LC\n",
        "e/output/acme/1.nlp": header + "Hello|1|0|1|,|\n",
        "e/output/untimed/1.nlp": header + "Hello|1||||\n",
        "e/output/kaldi_org/model/ctm/1.ctm": "1 A 0 1 HELLO 1\n",
    }
    corpus = read_corpus("earnings", write_files(tmp_path, files))
    assert labels(corpus.reference.transcript, "sentence") == "1 0 1"
    assert list(corpus.recognised) == ["acme", "kaldi-org"] and "untimed" in corpus.notes[-1]


def test_swbd_with_swapped_callers(tmp_path):
    rows = ['sd,A,"{F Uh, } [ I, + I ] like [ the + ]"', "b,B,Yeah. /", '+,A,"[ red, + blue ] ones <laughter>. /"']

    def times(words):
        return "".join(f"u\tA.1\t{i}\t{i + 1}\t\t{word}\t{word}\n" for i, word in enumerate(words.split()))

    files = {
        "sw_0001_2001.utt.csv": "\n".join(["act_tag,caller,text", *rows]),
        "sw2001B-ms98-a-penn.text": times("uh i i like the [silence] red blue ones"),
        "sw2001A-ms98-a-penn.text": times("[silence] yeah"),
    }
    for side, stamp in {"l": ["yeah", 1, 2], "r": ["like", 3, 4]}.items():
        result = {"final": True, "alternatives": [{"timestamps": [stamp]}]}
        files[f"sw02001_{side}.json.txt"] = json.dumps({"results": [result]})
    corpus = read_corpus("swbd", write_files(tmp_path, files))
    words, lists = corpus.reference.transcript, {entry.words.word[0]: entry.utterance for entry in corpus.nbest}
    assert lists == {"yeah": "sw2001B-sw2001", "like": "sw2001A-sw2001"}
    assert (
        labels(words, "disfluency") == "filled-pause repetition fluent fluent deletion repair fluent sentence sentence"
    )
    assert labels(words, "reparandum") == "0 1 0 0 1 1 0 0 0"
    assert labels(words, "dialog-act") == "sd " * 8 + "b"
    assert words.start.tolist() == [0, 1, 2, 3, 4, 6, 7, 8, 1]
    assert [cluster_act(tag) for tag in ("sd(^q)", "qy^d", "qr^t", "ny^e", "^2", "o@")] == [
        "sd",
        "qy^d",
        "qy",
        "na",
        "^2",
        "fo",
    ]


def test_manifest_scores_only_inside_files(tmp_path):
    entry = json.dumps({"audio_filepath": "7-1.flac", "text": "Go now. Mr. Hill did."})
    words = read_corpus(
        "librispeech", write_files(tmp_path, {"manifest.jsonl": entry, "7-1.flac": ""})
    ).reference.transcript
    assert (labels(words, "sentence"), words.speaker[0]) == ("0 1 0 0 _", "7")
    (tmp_path / "7-1.flac").unlink()
    with pytest.raises(InputError, match="manifest.jsonl:1: no audio file"):
        read_corpus("librispeech", tmp_path)


@pytest.mark.parametrize("manifest", ["manifest.jsonl", "train_manifest.json", None])
def test_an_own_corpus_needs_no_choice_of_reader(tmp_path, manifest):
    with pytest.raises(InputError, match="no manifest.jsonl, TextGrid or data directory"):
        read_corpus("own", tmp_path)
    entry = json.dumps({"audio_filepath": "a.wav", "text": "Go on. Fine."})
    files = {manifest: entry, "a.wav": ""} if manifest else {"utt2spk": "u s\n", "text": "u Go on. Fine.\n"}
    assert read_corpus("own", write_files(tmp_path, files)).reference.transcript.word.tolist() == ["go", "on", "fine"]


def test_segment_edges_are_no_times_for_training(tmp_path):
    files = {"utt2spk": "u s\nv s\n", "segments": "u r 0 1\nv r 5 6\n", "text": "u Go on.\nv Fine.\n"}
    words = read_corpus("kaldi", write_files(tmp_path, files)).reference.transcript
    assert np.isnan([words.start, words.end]).all() and list(words.streams) == [("r", "s")]


def test_own_word_prosody_stays_with_its_words(tmp_path):
    words, values = Transcript.of(["Go", "[noise]", "on."], speaker="s", recording="r"), np.arange(9.0).reshape(3, 3)
    write_datadir(tmp_path, Dataset(words, word_prosody=Table(("energy", "f0_mean", "f0_std"), values)))
    assert read_corpus("kaldi", tmp_path).reference.word_prosody["energy"].tolist() == [0, 6]
    (tmp_path / "word_prosody.columns").unlink()
    with pytest.raises(InputError, match="word_prosody.columns: a column is not named"):
        read_corpus("kaldi", tmp_path)


def test_an_unlisted_corpus_is_split_by_speaker(tmp_path):
    words = Transcript.of(["w"] * 40, speaker=[f"s{i % 10}" for i in range(40)], recording=[f"f{i}" for i in range(40)])
    splits = split_recordings(words, tmp_path, {})
    speakers = [{int(name[1:]) % 10 for name in names} for names in splits.values()]
    assert sum(map(len, speakers)) == 10 and sum(map(len, splits.values())) == 40


def real(corpora, name):
    corpus = read_corpus(name, corpora / name)
    assert not stretched_times(corpus.reference.transcript)
    splits = split_recordings(corpus.reference.transcript, ROOT / "egs" / name, {})
    assert sum(map(len, splits.values())) == len(set().union(*splits.values()))
    return {split: corpus.reference.only(names).transcript for split, names in splits.items()}


def test_real_icsi_is_the_papers_data(corpora):
    splits = real(corpora, "icsi")
    assert [len(words.recordings) for words in splits.values()] == [51, 11, 11]
    assert 15.9 < 100 * np.mean(splits["test"].labels["sentence"] == "1") < 16.4


def test_real_librispeech_has_unseen_readers(corpora):
    assert sum(len(set(words.speaker)) for words in real(corpora, "librispeech").values()) == 25


def test_real_earnings_holds_out_the_published_test_calls(corpora):
    listed = (corpora / "earnings/earnings21/eval10-file-metadata.csv").read_text().splitlines()[1:]
    assert set(real(corpora, "earnings")["test"].recordings) == {line.split(",")[0] for line in listed}


def test_real_swbd_agrees_with_an_independent_join(corpora):
    words = real(corpora, "swbd")["test"]
    ours, speaker, agreed = {name: words.take(words.speaker == name) for name in set(words.speaker)}, "", []
    for line in (corpora / "swbd/labelled/swbd_disf_test_partial_data_timings.csv").read_text().splitlines():
        if line.startswith("Speaker"):
            speaker = "sw" + line.split()[1]
        elif len(fields := line.split("\t")) == 6:
            same_time = abs(ours[speaker].start - float(fields[1])) < 0.001
            agreed.append(str(int("t/>" in fields[5])) in ours[speaker].labels["sentence"][same_time])
    assert len(agreed) > 40_000 and np.mean(agreed) > 0.95


def test_a_folder_of_textgrids_with_tiers_of_labels(tmp_path):
    tiers = {
        "words": [Span(word, number, number + 0.8) for number, word in enumerate(["it", "works", "does", "it"])],
        "sentences": [Span("1", 0, 1.8), Span("2", 2, 3.8)],
        "dialog-acts": [Span("statement", 0, 1.8), Span("yes no", 2, 3.8)],
    }
    text = "".join(format_textgrid(tiers))
    write_files(tmp_path, {f"{name}/one.{end}": text for name in ("anna", "ben") for end in ("TextGrid", "wav")})
    found = read_corpus("own", tmp_path).reference
    assert list(found.transcript.recordings) == ["anna-one", "ben-one"]
    assert labels(found.transcript, "sentence") == "0 1 0 1 0 1 0 1"
    assert labels(found.transcript, "dialog-act").startswith("statement statement yes_no yes_no")
    assert found.audio["ben-one", "ben-one"] == str(tmp_path / "ben/one.wav")
    (tmp_path / "ben/one.wav").unlink()
    with pytest.raises(InputError, match="one.TextGrid: no audio file"):
        read_corpus("own", tmp_path)
