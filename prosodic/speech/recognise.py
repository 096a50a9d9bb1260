"""Recognition with pocketsphinx's US English models: words, phones and N-best lists."""

import itertools
from dataclasses import dataclass
from functools import cache

from pocketsphinx import Decoder

from prosodic.core.transcript import Transcript
from prosodic.speech.activity import speech_segments
from prosodic.speech.audio import AudioSource, open_audio
from prosodic.speech.lattice import best_readings
from prosodic.speech.sphinx import Stretch, Timed, as_transcript, decode_phones, decode_words

Scores = tuple[float, float, float]

_SETTINGS = {"fwdflat": False, "ds": 2, "topn": 3, "maxhmmpf": 2000, "maxwpf": 10, "pl_weight": 6, "pl_window": 8}


@dataclass(frozen=True)
class Hypothesis:
    """One reading of the segment from `start` to `end`. Rank 0 is the recogniser's own choice.

    Scores are natural logarithms, comparable within a segment. `score` weighs the other two as the recogniser does.
    """

    start: float
    end: float
    rank: int
    score: float
    acoustic_score: float
    lm_score: float
    words: Transcript


@dataclass(frozen=True)
class Recognition:
    words: Transcript
    phones: Transcript
    nbest: list[Hypothesis]


def recognise(source: AudioSource, recording: str, speaker: str, nbest: int = 0) -> Recognition:
    """Decode each stretch of speech, keeping up to `nbest` different word strings for it."""
    decoder = _decoder()
    words: list[Timed] = []
    phones: list[Timed] = []
    hypotheses: list[Hypothesis] = []
    with open_audio(source) as audio:
        for start, end in speech_segments(audio, 0, audio.duration):
            stretch = Stretch.read(audio, start, end)
            decoder.activate_search()
            if not (best := decode_words(decoder, stretch)):
                continue
            for rank, (scores, timed) in enumerate(_alternatives(decoder, stretch, best, nbest)):
                hypotheses.append(Hypothesis(start, end, rank, *scores, as_transcript(timed, speaker, recording)))
            words += best
            phones += itertools.chain.from_iterable(decode_phones(decoder, stretch))
    return Recognition(as_transcript(words, speaker, recording), as_transcript(phones, speaker, recording), hypotheses)


@cache
def _decoder() -> Decoder:
    return Decoder(loglevel="FATAL", **_SETTINGS)


def _alternatives(
    decoder: Decoder, stretch: Stretch, best: list[Timed], count: int
) -> list[tuple[Scores, list[Timed]]]:
    if count < 1:
        return []
    chosen = tuple(word.name for word in best)
    others = best_readings(decoder, chosen, count)
    if (own := others.pop(chosen, None)) is None:
        return [((0.0, 0.0, 0.0), best)]  # alone in its list, so its scores decide nothing
    ranked = sorted(others.values(), key=lambda reading: -reading.score)[: count - 1]
    timed = [best, *(reading.words(stretch, decoder.n_frames() - 1) for reading in ranked)]
    return [((r.score, r.acoustic_score, r.lm_score), words) for r, words in zip([own, *ranked], timed, strict=True)]
