"""The input's own marks and case, other languages, cleaning, and each rule of writing."""

import json
import shutil
import warnings

import golden
import numpy as np
import pytest
from helpers import segmenter, spoken, write_files

from prosodic import Transcript, score
from prosodic.pipeline.speakers import beside_backchannel, gaps_before, has_own_microphones
from prosodic.pipeline.write import respell, written
from prosodic.tagger.runtime import FAST

MODELS = ["fast", "default"]
GOOD = "The ferry was late again, so we walked. Did you wait for it? I gave up. It rained for most of the morning. "


def texts(source, **options):
    return [sentence.text for sentence in segmenter(**options).segment(source).sentences]


def lines(text, **options):
    return texts({"text": text}, **options)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "sentences",
    [
        ["Please welcome Mrs. Okafor and Dr. Lund to the stage."],
        ["We bought it from Acme Ltd.", "They were cheap.", "See No. 7, i.e. Fig. 2 on approx. the third page."],
        ['He shouted "stop now!"', "Nobody did.", '"Why?" she asked.', "(It was dark.)", "We left."],
        ["Was it cold?", "Snow fell.", "Roads closed.", "Trains stopped."],
        ["Write to us today.", "desk@example.net is the address.", "iPad owners can use the app."],
        ["There is one rule: be kind; the rest — mostly — follows... or so they say."],
    ],
)
def test_good_punctuation_comes_back_untouched(model, sentences):
    assert lines(" ".join(sentences), model=model) == sentences == lines(" ".join(sentences), punctuation="keep")


@pytest.mark.parametrize("model", MODELS)
def test_only_the_stretch_without_marks_is_mended(model):
    bare = (
        "we shipped the new parser on monday it is about twice as fast as the old one did you get a chance to try it "
    )
    result = segmenter(model=model).segment({"text": GOOD * 3 + bare * 3 + "That is all. " + GOOD * 3})
    text, words = " ".join(sentence.text for sentence in result.sentences), json.loads(result.format("json"))["words"]
    assert text.startswith(GOOD * 3) and text.endswith((GOOD * 3).strip())
    assert text.count("Did you get a chance to try it?") == 3 and "Monday" in text
    assert (
        all(word["changed"] == (word["word"][-1] != word["text"][-1]) for word in words) and "marks" in result.evidence
    )


STORY = [
    "Thanks for coming in.",
    "We shipped the new parser on Monday.",
    "It is about twice as fast as the old one.",
    "Did you get a chance to try it?",
    "I think we should talk about the budget next.",
    "Do you have the figures for last year?",
    "They were sent to everyone in the office.",
]
MISPLACED = " ".join(STORY).replace("new parser on Monday. It", "new. Parser on Monday it")


def timed(spelling, repeats):
    """`STORY` with a pause after each sentence, in the given spelling."""
    said = spoken(" ".join(sentence[:-1] + "|.6" for sentence in STORY * repeats))
    return Transcript.of(spelling.split() * repeats, said.start, said.end)


@pytest.mark.parametrize("model", MODELS)
def test_a_recogniser_that_misplaces_its_ends_is_overruled(model):
    assert texts(timed(MISPLACED, 8), model=model) == STORY * 8


@pytest.mark.parametrize("model", MODELS)
def test_right_marks_on_timed_words_stay_though_the_model_would_choose_others(model):
    joined = " ".join(STORY).replace("Monday. It", "Monday, it")
    assert " ".join(texts(timed(joined, 8), model=model)).split() == joined.split() * 8


def test_a_model_that_borrows_the_weighing_overrules_no_one(tmp_path):
    own = shutil.copytree(FAST, tmp_path / "own", ignore=shutil.ignore_patterns("marks.json"))
    assert "We shipped the new." in texts(timed(MISPLACED, 8), model=own)


@pytest.mark.parametrize("model", MODELS)
def test_input_that_has_no_question_marks_gets_them(model):
    assert lines(" ".join(STORY * 4).replace("?", "."), model=model) == STORY * 4


@pytest.mark.parametrize("model", MODELS)
def test_sentences_that_run_on_with_commas_are_parted(model):
    run_on = ", ".join(sentence[0].lower() + sentence[1:-1] for sentence in STORY if sentence.endswith("."))
    found = lines(GOOD + ", ".join([run_on] * 4) + ".", model=model)
    assert sum(sentence in STORY for sentence in found) >= 12


def test_keep_only_splits_and_replace_ignores():
    text = "so we. shipped the parser did you try it"
    assert lines(text, punctuation="keep") == ["so we.", "shipped the parser did you try it"]
    assert "we shipped the parser" in lines(text, punctuation="replace")[0]


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (("so", "comma", "lower", True), "So,"),
        (("So,", "period", None, False), "So."),
        (("why?", None, None, True), "Why?"),
        (("inc.", "period", "capital", False), "Inc."),
        (('go,"', "period", None, False), 'go."'),
        (('"go', "none", None, True), '"Go'),
        (("I'M", "none", "lower", False), "I'm"),
        (("i", "none", "lower", False, False), "i"),
        (("eBay", "none", None, True), "eBay"),
        (("example.org", "none", "capital", True), "example.org"),
        (("straße", "none", "upper", False), "straße"),
        (("%hesitation", "comma", "upper", True), "%hesitation,"),
    ],
)
def test_each_rule_of_writing(arguments, text):
    assert written(*arguments) == text == written(text, *arguments[1:])


def test_names_get_their_own_case_unless_the_input_has_case():
    assert respell("Iphone's,", "iPhone") == "iPhone's,"
    assert "iPhone" in lines("i put the code on github and opened it on my iphone")[0]
    assert "Iphone" in lines("My Iphone is broken. It fell.")[0]


@pytest.mark.parametrize(
    ("language", "sentences", "joint"),
    [
        ("de", ["Er kam am 3. Mai, z.B. um acht.", "Um neun ging er."], " "),
        (None, ["Vous êtes prêts ?", "Il a dit « oui »\u00a0!", "Nous partons."], " "),
        (None, ["今日は雨です。", "傘を持っていますか？", "はい。"], ""),
        (None, ["Сегодня холодно.", "Ты идёшь?"], " "),
        (None, ["आज ठंड है।", "क्या तुम आओगे?"], " "),
    ],
)
def test_other_languages_are_split_and_nothing_else(language, sentences, joint):
    with pytest.warns(UserWarning, match="at its own marks"):
        result = segmenter(language=language, clean=True).segment(
            [{"text": joint.join(sentences), "start": 0, "end": 9}]
        )
    assert [sentence.text for sentence in result.sentences] == sentences
    assert json.loads(result.format("json"))["recordings"][""]["split_by"] == "marks"
    assert sentences[-1] in result.format("srt")


def test_another_language_without_marks_is_split_by_pauses():
    with pytest.warns(UserWarning, match="by its pauses"):
        result = segmenter(clean=True).segment(spoken("er kommt um acht|1 und wir sind nicht da|0"))
    assert result.format() == "er kommt um acht\nund wir sind nicht da\n"


@pytest.mark.parametrize("text", ["costs fell margins held", "dan went to mit", "café menu", "one two three"])
def test_short_english_is_english(text):
    assert segmenter().segment({"text": text}).recordings[""].language == "en"


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "text",
    [
        "Cut it to 4 mm and charge the 5 Ah pack.",
        "She works in the ER & earns 3 % + tips.",
        "The code is six six two two one.",
        "It was, you know, like, very very cold.",
    ],
)
def test_cleaning_keeps_content(model, text):
    assert " ".join(lines(text, clean=True, model=model)) == text


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Um, we need, uh, the the big file.", "We need the big file."),
        ("I think, I think it is ready, um. Is it, uh?", "I think it is ready. Is it?"),
        ("Yes, um, it is [laughter] rea- ready.", "Yes, it is ready."),
    ],
)
def test_cleaning_mends_the_gap(model, text, cleaned):
    assert " ".join(lines(text, clean=True, model=model)) == cleaned


@pytest.mark.parametrize("model", MODELS)
def test_a_rise_in_pitch_makes_a_question(model, tmp_path):
    words = spoken("you are leaving tomorrow|0")

    def said(last):
        audio = golden.buzz(tmp_path / "a.wav", words.start, words.end, [(130, 130)] * 3 + [last])
        return segmenter(model=model).segment(words, audio).sentences[0].text

    assert (said((130, 90)), said((120, 240))) == ("You are leaving tomorrow.", "You are leaving tomorrow?")


def test_times_without_gaps_are_named():
    edges = np.arange(41) / 3
    words = Transcript.of((GOOD.split() * 2)[:40], edges[:-1], edges[1:])
    with pytest.warns(UserWarning, match="pauses were not available"):
        segmenter().segment(words)
    with warnings.catch_warnings(action="error"):
        segmenter().segment(spoken())


def test_marks_are_scored_as_the_benchmark_counts_them(tmp_path):
    write_files(
        tmp_path,
        {"ref.txt": "Well, Mr. Li left. Did he? Yes, he did.", "hyp.txt": "Well Mr. Li left. Did he. Yes, he did."},
    )
    figures = score(tmp_path / "ref.txt", tmp_path / "hyp.txt")
    assert (figures["f1"], figures["marks_precision"], figures["marks_recall"], figures["question_f1"]) == (
        100,
        75,
        60,
        0,
    )


def test_the_rules_that_spare_a_real_change_of_speaker():
    words = Transcript.of(
        ["so", "yeah", "we", "left", "then"], [0, 1, 2, 2.5, 9], [1, 2, 3, 4, 10], list("abacd"), list("rrrrs")
    )
    turns = np.arange(5)
    gaps = gaps_before(words, turns)
    assert np.array_equal(gaps, [np.nan, 0, 0, -0.5, np.nan], equal_nan=True)
    assert has_own_microphones(words, turns, gaps).tolist() == [True] * 4 + [False]
    assert beside_backchannel(words, turns).tolist() == [False, True, True, False, False]
