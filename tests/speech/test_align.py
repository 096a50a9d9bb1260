import json

import numpy as np
import pytest
from pocketsphinx import Decoder
from rapidfuzz.distance import Levenshtein

from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.speech.align import MAX_CHUNK_SECONDS, align
from prosodic.speech.audio import AudioSource
from prosodic.speech.pronounce import guess_pronunciations, sound_out


@pytest.fixture(scope="module")
def lookup():
    return Decoder(lm=None, loglevel="FATAL").lookup_word


def test_phones_fill_their_words(save, speech, said):
    words, phones = align(Transcript.of(said, speaker="a", recording="r", labels={"sentence": "0"}), save(speech))
    assert list(words.word) == said and set(words.label("sentence")) == {"0"}
    assert list(phones.word[-5:]) == ["D", "IH", "G", "R", "IY"] and list(phones.streams) == [("r", "a")]
    assert set(words.start) <= set(phones.start) and set(words.end) <= set(phones.end)
    assert (phones.end - phones.start).sum() == pytest.approx((words.end - words.start).sum())
    loud = np.flatnonzero(np.abs(speech) > 0.1 * np.abs(speech).max()) / 16000
    assert [words.start[0], words.end[-1]] == pytest.approx([loud[0], loud[-1]], abs=0.15)


def test_odd_spellings_align_like_plain_ones(save, speech, said):
    plain, _ = align(Transcript.of(said), save(speech))
    odd = ["[noise]", "And", "you", "allwayz", "want", "2", "see-it", "--", "in", "<unk>", "superlatív", "degree."]
    words, phones = align(Transcript.of(odd), save(speech))
    np.testing.assert_allclose(words.start[[1, 3, 5, 6, 11]], plain.start[[0, 2, 4, 5, 10]], atol=0.06)
    assert words.start[7] == words.end[7] == words.end[6] and words.end[0] == words.start[1]
    assert all(phone.isalpha() and phone != "SIL" for phone in phones.word)


def test_results_ignore_gain_and_earlier_calls(save, speech, said):
    _, before = align(Transcript.of(said), save(speech, subtype="FLOAT"))
    align(Transcript.of(["zorblat", "1984"]), save(np.random.default_rng(0).normal(0, 0.2, 24000)))
    _, after = align(Transcript.of(said), save(speech / 256, subtype="FLOAT"))
    assert before.end.tolist() == after.end.tolist()


def test_long_untimed_recording_with_text_that_was_not_said(save, speech, said):
    single, _ = align(Transcript.of(said), save(speech))
    period, unsaid = MAX_CHUNK_SECONDS // 2, ["marvellous", "chocolate", "factories", "exploded"] * 30
    source = save(np.tile(np.pad(speech, (0, period * 16000 - len(speech))), 3))
    words, _ = align(Transcript.of(said * 2 + unsaid + said), source)
    expected = np.concatenate([single.start, single.start + period, [np.nan] * len(unsaid), single.start + 2 * period])
    np.testing.assert_allclose(words.start, expected, atol=0.1)


def test_rough_times_choose_the_audio(save, speech, said):
    single, _ = align(Transcript.of(said), save(speech))
    words, _ = align(Transcript.of(said, [8] * len(said), [12] * len(said)), save(np.tile(speech, 4)))
    np.testing.assert_allclose(words.start, single.start + 8, atol=0.05)


@pytest.mark.parametrize("samples", [0, 100, 8000])
def test_words_survive_audio_that_cannot_hold_them(save, said, samples):
    words, phones = align(Transcript.of(said), save(np.zeros(samples)))
    assert list(words.word) == said and np.isnan(words.start).all() and not len(phones)


def test_no_words_and_short_audio(save, speech):
    assert [len(part) for part in align(Transcript.of([]), save(speech))] == [0, 0]
    with pytest.raises(InputError, match="words run to 60"):
        align(Transcript.of(["late"], [59], [60]), save(speech))


@pytest.mark.parametrize(
    ("spelling", "reading"),
    [("1984", "nineteen eighty four"), ("$20", "twenty dollars"), ("5%", "five percent"), ("X_M_L", "x. m. l.")],
)
def test_written_forms(lookup, spelling, reading):
    assert " ".join(map(lookup, reading.split())) in guess_pronunciations(spelling, lookup)


def test_guesses_resemble_entries_hidden_from_the_dictionary(lookup):
    words = ["unhappiness", "blacksmith", "sharpening", "thunderstorms", "kowalski", "plinth", "reconstruction"]
    guessed = " ".join(sound_out(w, lambda piece, w=w: None if piece == w else lookup(piece)) for w in words)
    assert Levenshtein.normalized_distance(guessed.split(), " ".join(map(lookup, words)).split()) < 0.2


def test_librispeech(corpora):
    folder = corpora / "librispeech"
    for entry in map(json.loads, (folder / "manifest.jsonl").read_text().splitlines()[::400]):
        words, _ = align(Transcript.of(entry["text"].split()), AudioSource(str(folder / entry["audio_filepath"])))
        assert (words.end >= words.start).all()
