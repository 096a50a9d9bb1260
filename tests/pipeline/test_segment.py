"""`prosodic segment` with the shipped model, on the inputs that break other tools."""

import itertools
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from helpers import TALK, conversation, prosodic, segmenter, spoken, write_files

from prosodic import InputError, Transcript, score
from prosodic.core.dataset import Dataset
from prosodic.formats.datadir import write_datadir
from prosodic.formats.transcripts.ctm import format_ctm
from prosodic.pipeline.cuts import forced_cuts
from prosodic.recipe.stages.datadirs import validate_data

SEGMENTER = segmenter()
WORDS = spoken()
COUNT = len(WORDS)


def ends(source, using=SEGMENTER):
    return [word.sentence_end for word in using.segment(source).words]


def respelled(change):
    return replace(WORDS, word=np.array([change(word, row) for row, word in enumerate(WORDS.word)], dtype=object))


def letters(text):
    return re.findall(r"\w+", text.lower())


def test_clear_sentences_are_found_and_written():
    result = SEGMENTER.segment(WORDS)
    assert [word.sentence_end for word in result.words] == (WORDS.labels["sentence"] == "1").tolist()
    assert result.sentences[3].text == "Did you get a chance to try it?"
    assert result.evidence == ["words", "times"]


UNKNOWN = np.full(COUNT, np.nan)
CUE = np.arange(COUNT) // 9
AWKWARD = {
    "no times": WORDS.without_times(),
    "some words untimed": WORDS.with_times(
        *(np.where(np.arange(COUNT) % 7 == 3, np.nan, t) for t in (WORDS.start, WORDS.end))
    ),
    "one timestamp": WORDS.with_times(np.ones(COUNT), np.ones(COUNT)),
    "no gaps": WORDS.with_times(WORDS.start, np.append(WORDS.start[1:], WORDS.end[-1])),
    "segment times": WORDS.with_times(CUE * 3.0, CUE * 3.0 + 2.8),
    "starts only": WORDS.with_times(WORDS.start, UNKNOWN),
    "zero lengths": WORDS.with_times(WORDS.start, WORDS.start),
    "noises": respelled(
        lambda word, row: {0: "<eps>", 9: "[noise]", 20: "%HESITATION", COUNT - 1: "<eps>"}.get(row, word)
    ),
    "non-Latin": respelled(lambda word, row: ["привет", "世界", "مرحبا", "straße", "नमस्ते"][row % 5]),
    "markup": respelled(lambda word, row: {3: "<script>", 8: "-->", 12: 'a"b', 15: "R&D"}.get(row, word)),
    "one word": WORDS.take(slice(1)),
    "only noise": spoken("[noise] <eps>"),
    "no words": Transcript.of([]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_one_output_word_for_each_input_word(name, tmp_path):
    words = AWKWARD[name]
    result = segmenter(acts=True, topics=True).segment(words)
    parsed = json.loads(result.format("json"), parse_constant=pytest.fail)
    assert [word["word"] for word in parsed["words"]] == words.word.tolist()
    assert sum(word["sentence_end"] for word in parsed["words"]) == len(parsed["sentences"])
    assert all(0 <= word["probability"] <= 1 for word in parsed["words"])
    result = SEGMENTER.segment(words)
    for kind in ("text", "ctm", "json") + (() if name == "no times" else ("srt", "vtt", "textgrid")):
        result.save(tmp_path / f"out.{kind}")
        again = SEGMENTER.segment(tmp_path / f"out.{kind}").words
        assert [letters(word.word) for word in again] == list(map(letters, words.word)), kind


@pytest.mark.parametrize("name", ["no times", "no gaps", "starts only", "zero lengths", "some words untimed"])
def test_poor_times_still_give_most_boundaries(name):
    assert np.sum(np.array(ends(AWKWARD[name])) != (WORDS.labels["sentence"] == "1")) <= 2


def test_noises_do_not_move_boundaries():
    noisy = Transcript.concatenate([WORDS, Transcript.of(["<eps>", "[noise]"], [1.1, 4], [1.2, 4.1], "A", "call")])
    result = SEGMENTER.segment(noisy.take(noisy.time_order()))
    assert [word.sentence_end for word in result.words if word.word[0] not in "<["] == ends(WORDS)


def test_unsorted_ctm_comes_back_in_its_own_order(tmp_path):
    words = Transcript.concatenate([WORDS, spoken("yes i did|.5 it works|0", "B", start=20)])
    order = np.random.default_rng(0).permutation(len(words))
    write_files(tmp_path, {"a.ctm": ";; shuffled\n" + format_ctm(words.take(order))})
    assert ends(tmp_path / "a.ctm") == np.array(ends(words))[order].tolist()


@pytest.mark.parametrize("style", ["written", "acts"])
def test_a_backchannel_does_not_cut_the_sentence(style):
    main = spoken("i think we should move the meeting to next week because half of us are away|1")
    both = Transcript.concatenate([main, spoken("yeah|0", "B", start=main.start[6] + 0.05)])
    result = segmenter(style=style).segment(both.take(np.argsort(both.start)))
    assert not result.words[6].sentence_end and "speakers" in result.evidence
    assert result.sentences[0].text.lower().startswith("i think we should move the meeting to next week")


def test_a_diarisers_slip_does_not_cut_the_sentence():
    slipped = replace(WORDS, speaker=np.array(["B" if row in (7, 8) else "A" for row in range(COUNT)], dtype=object))
    result = SEGMENTER.segment(slipped)
    assert [word.speaker for word in result.words] == slipped.speaker.tolist()
    assert [word.sentence_end for word in result.words] == ends(WORDS)
    assert {sentence.speaker for sentence in result.sentences} == {"A"}


def test_replaced_case_and_marks_change_no_boundary():
    replacing = segmenter(punctuation="replace")
    marked = respelled(lambda word, row: word.title() + ".?,"[row % 3] * (row % 4 == 0))
    assert ends(marked, replacing) == ends(respelled(lambda word, _: word.upper())) == ends(WORDS)
    assert not re.search(r"[.?,]{2}", replacing.segment(marked).format())


@pytest.mark.parametrize(
    "text",
    [
        " ".join(WORDS.word),
        " ".join(WORDS.word).upper(),
        "Dr. Lee paid 3.5 million in the U.S. last year. did the iPhone sell?! yes , it did . so th- that is all, etc.",
        "A: so what do you think\nB: yeah\nA: i mean is it ready\nB: it is we tested it last night",
    ],
)
def test_a_second_pass_changes_nothing(text):
    once = prosodic("segment", "--model", "fast", stdin=text).stdout
    assert prosodic("segment", "--model", "fast", stdin=once).stdout == once
    assert letters(once) == letters(text) and all(w in once for w in ("Dr.", "3.5", "U.S.", "iPhone") if w in text)


def test_ten_hours_without_a_pause():
    count = 36_000
    words = Transcript.of(["and", "the", "other"] * (count // 3), np.arange(count), np.arange(count) + 1)
    result = segmenter(max_seconds=30).segment(words)
    assert len(result.words) == count and max(s.end - s.start for s in result.sentences) <= 30


def test_forced_cuts_are_marked_and_get_no_full_stop():
    result = segmenter(max_words=4).segment(WORDS)
    assert max(len(sentence.text.split()) for sentence in result.sentences) <= 4
    assert [word.sentence_end and not word.forced for word in result.words] == ends(WORDS)
    assert not any(sentence.text.endswith(".") for sentence in result.sentences if sentence.forced)


@pytest.mark.parametrize("seed", range(20))
def test_a_single_cut_is_at_the_likeliest_place(seed):
    probability, times = np.random.default_rng(seed).random(9), np.arange(9.0)
    assert forced_cuts(probability, times, times + 1, 8, np.inf) == [probability[:-1].argmax()]
    cuts = sorted(forced_cuts(probability, times, times + 1, np.inf, 3))
    assert all(b - a <= 3 for a, b in itertools.pairwise([-1, *cuts, 8]))


def test_threshold_applies_to_the_reported_probability():
    for threshold in (0.02, 0.5, 0.99):
        words = segmenter(threshold=threshold).segment(conversation(0)).words
        assert all(word.sentence_end == (word.probability >= threshold) for word in words)


def test_a_file_gives_the_same_among_others(tmp_path):
    files = {"one/a.ctm": format_ctm(WORDS), "two/a.ctm": format_ctm(conversation(0, speakers=1, recording="call"))}
    files["two/a.ctm"] = files["two/a.ctm"].replace("call a ", "call A ")
    paths = [write_files(tmp_path, files) / name for name in files]
    assert ends(paths) == ends(paths[0]) + ends(paths[1])
    prosodic("segment", "--model", "fast", *paths, "--format", "srt", "-o", f"{tmp_path}/out/")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["call-2.srt", "call.srt"]


def test_data_directories_in_and_out(tmp_path):
    write_datadir(tmp_path / "in", Dataset(WORDS))
    prosodic("segment", "--model", "fast", tmp_path / "in", "--format", "kaldi", "-o", tmp_path / "out")
    assert letters(" ".join(validate_data(tmp_path / "out").transcript.word)) == WORDS.word.tolist()
    assert len((tmp_path / "out/segments").read_text().splitlines()) == 6


def test_rttm_gives_speakers(tmp_path):
    turns = "SPEAKER call 1 0 8.5 <NA> <NA> ann\nSPEAKER call 1 8.5 99 <NA> <NA> bob\n"
    text = SEGMENTER.segment(WORDS, rttm=write_files(tmp_path, {"r": turns}) / "r").format()
    assert text.startswith("ann: Thanks") and "\nbob: " in text


def test_acts_disfluencies_and_cleaning():
    words = spoken("so uh we need the the big file today|.8 is it ready|.8")
    marked = segmenter(acts=True, disfluencies=True).segment(words)
    assert [sentence.act for sentence in marked.sentences] == ["statement", "question"]
    assert {row: word.disfluency for row, word in enumerate(marked.words) if word.disfluency} == {
        1: "filler",
        4: "reparandum",
    }
    assert re.search(r"{uh,?} we need \[the,?\] the", marked.format())
    cleaned = segmenter(clean=True).segment(words)
    assert " ".join(letters(cleaned.format())) == "so we need the big file today is it ready"
    assert len(cleaned.words) == len(words)


def test_a_short_recording_is_one_topic():
    words = spoken("that is all|.6 good|6 okay so|1 let's talk about the next item on the agenda|2 the laptop is slow")
    assert {sentence.topic for sentence in segmenter(topics=True).segment(words).sentences} == {0}


def test_audio_is_evidence_and_gives_features(mini, tmp_path):
    lines = [line for line in (mini / "data/test/words.ctm").read_text().splitlines() if "-test1 " in line][:60]
    ctm, audio = (
        write_files(tmp_path, {"a.ctm": "\n".join(lines)}) / "a.ctm",
        mini / f"corpus/audio/{lines[0].split()[0]}.wav",
    )
    plain, heard = SEGMENTER.segment(ctm), SEGMENTER.segment(ctm, audio)
    assert (plain.evidence, heard.evidence) == (["words", "times"], ["words", "times", "audio"])
    header, *rows = prosodic("features", ctm, "--audio", audio).stdout.splitlines()
    assert len(rows) == 60 and header.count(",pitch.") > 100


def test_audio_alone_and_audio_with_text(corpora, tmp_path):
    entry = json.loads((corpora / "librispeech/manifest.jsonl").read_text().splitlines()[0])
    audio = corpora / "librispeech" / entry["audio_filepath"]
    aligned = SEGMENTER.segment(write_files(tmp_path, {"a.txt": entry["text"]}) / "a.txt", audio)
    assert all(word.start is not None for word in aligned.words) and len(aligned.sentences) == 2
    assert (
        len(set(letters(segmenter(recogniser="pocketsphinx").segment(audio).format())) & set(letters(entry["text"])))
        > 15
    )


@pytest.mark.parametrize("model", ["hmm", "boost"])
def test_a_recipes_models_run_on_the_evidence_at_hand(mini, model):
    classic, words = segmenter(model=mini / "exp/sentence" / model), validate_data(mini / "data/test").transcript
    for given, evidence in ((words, ["words", "times"]), (words.without_times(), ["words"])):
        result = classic.segment(given)
        assert result.evidence == evidence and np.mean(ends(given, classic) != (words.labels["sentence"] == "1")) < 0.1


def test_score_carries_the_reference_over(tmp_path):
    write_files(tmp_path, {"ref.txt": "We go now. You stay. Is it so?", "hyp.txt": "We go. Now you say. Is it so?"})
    figures = score(tmp_path / "ref.txt", tmp_path / "hyp.txt")
    assert (figures["misses"], figures["insertions"], figures["wer"]) == (1, 1, 12.5)
    write_files(tmp_path, {"ref.txt": re.sub(r"\|\S+", ".", TALK)})
    SEGMENTER.segment(WORDS).save(tmp_path / "hyp.json")
    assert json.loads(prosodic("score", tmp_path / "ref.txt", tmp_path / "hyp.json").stdout)["f1"] == 100


def test_mistakes_get_one_message_and_lose_nothing(tmp_path):
    path = write_files(tmp_path, {"a.txt": "some words", "kept.srt": "old"}) / "a.txt"
    mistakes = {
        "No such file": [tmp_path / "missing.ctm"],
        "overwrite an input": [path, "-o", path],
        "needs times": [path, "-o", tmp_path / "kept.srt"],
        "no model is here": [path, "--model", tmp_path],
        "no probability": [path, "--threshold", "nan"],
    }
    for message, arguments in mistakes.items():
        done = prosodic("segment", "--model", "fast", *arguments, check=False)
        assert done.returncode == 1 and message in done.stderr
    assert (path.read_text(), (tmp_path / "kept.srt").read_text()) == ("some words", "old")
    with pytest.raises(InputError, match="no style"):
        segmenter(style="poetic")
