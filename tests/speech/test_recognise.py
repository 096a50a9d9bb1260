import math

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from prosodic.core.transcript import Transcript
from prosodic.speech.activity import MAX_SEGMENT_SECONDS, speech_segments
from prosodic.speech.audio import open_audio
from prosodic.speech.recognise import recognise


def test_words_phones_and_lists(save, speech, said):
    result = recognise(save(np.concatenate([speech, np.zeros(48000), speech])), "r", "a", nbest=5)
    assert Levenshtein.distance(list(result.words.word), list(Transcript.of(said * 2).tokens)) < len(said)
    assert list(result.words.streams) == list(result.phones.streams) == [("r", "a")]
    assert set(result.words.start) <= set(result.phones.start)
    assert [h.rank for h in result.nbest] == [0, 1, 2, 3, 4] * 2
    assert len({(h.start, *h.words.word) for h in result.nbest}) == 10
    firsts = Transcript.concatenate(h.words for h in result.nbest if h.rank == 0)
    assert firsts.start.tolist() == result.words.start.tolist()
    for h in result.nbest:
        assert np.all(np.diff([h.start, *np.column_stack([h.words.start, h.words.end]).ravel(), h.end]) >= 0)
        assert h.score == pytest.approx(h.acoustic_score + 9.5 * h.lm_score + len(h.words) * math.log(0.65))


def test_results_ignore_earlier_calls(save, speech):
    before = recognise(save(speech), "r", "a", nbest=3)
    assert recognise(save(speech[::-2]), "r", "a").nbest == []
    after = recognise(save(speech), "r", "a", nbest=3)
    assert [h.score for h in before.nbest] == [h.score for h in after.nbest]
    assert before.phones.end.tolist() == after.phones.end.tolist()


@pytest.mark.parametrize("samples", [0, 100, 32000])
def test_silence_has_no_words(save, samples):
    result = recognise(save(np.zeros(samples)), "r", "a", nbest=3)
    assert len(result.words) == len(result.phones) == len(result.nbest) == 0


def test_unbroken_speech_is_cut_without_loss(save, speech):
    with open_audio(save(np.tile(speech[8000:52000], 20))) as audio:
        segments = np.array(speech_segments(audio, 0, audio.duration))
    lengths = segments[:, 1] - segments[:, 0]
    assert lengths.max() <= MAX_SEGMENT_SECONDS and lengths.sum() == pytest.approx(55, abs=0.1)
