"""Recognition with pocketsphinx's US English models: words, phones and N-best lists."""

import itertools
import math
from dataclasses import dataclass
from functools import cache

from pocketsphinx import Decoder

from prosodic.speech.audio import AudioSource, open_audio
from prosodic.speech.lattice import Lattice
from prosodic.speech.segment import speech_segments
from prosodic.speech.sphinx import Stretch, Timed, as_transcript, decode_phones, decode_words
from prosodic.transcript import Transcript

_SETTINGS = {"fwdflat": False, "ds": 2, "topn": 3, "maxhmmpf": 2000, "maxwpf": 10, "pl_weight": 6, "pl_window": 8}
_PATHS_PER_HYPOTHESIS = 20  # most lattice paths differ only in pauses and pronunciations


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
            for rank, (acoustic, timed) in enumerate(_alternatives(decoder, stretch, best, nbest)):
                lm = _lm_score(decoder, [word.name for word in timed])
                score = acoustic + decoder.config["bestpathlw"] * lm + len(timed) * math.log(decoder.config["wip"])
                reading = as_transcript(timed, speaker, recording)
                hypotheses.append(Hypothesis(start, end, rank, score, acoustic, lm, reading))
            words += best
            phones += itertools.chain.from_iterable(decode_phones(decoder, stretch))
    return Recognition(as_transcript(words, speaker, recording), as_transcript(phones, speaker, recording), hypotheses)


@cache
def _decoder() -> Decoder:
    return Decoder(loglevel="FATAL", **_SETTINGS)


def _alternatives(decoder: Decoder, stretch: Stretch, best: list[Timed], count: int) -> list[tuple[float, list[Timed]]]:
    """Acoustic scores and words, `best` first."""
    if count < 1:
        return []
    lattice = Lattice(decoder, stretch)
    first = tuple(word.name for word in best)
    own = lattice.best_path(first)
    if own is None:
        return [(0.0, best)]  # alone in its list, so its score decides nothing
    found, seen = [(own[0], best)], {first}
    for other in itertools.islice(decoder.nbest(), count * _PATHS_PER_HYPOTHESIS):
        if len(found) == count:
            break
        if other and (text := tuple(other.hypstr.split())) not in seen:
            seen.add(text)
            if path := lattice.best_path(text):
                found.append(path)
    return found


def _lm_score(decoder: Decoder, words: list[str]) -> float:
    model, padded = decoder.get_lm(), ["<s>", *words, "</s>"]
    ngrams = (padded[max(0, end - model.size()) : end] for end in range(2, len(padded) + 1))
    return sum(model.prob(ngram[::-1]) for ngram in ngrams) * math.log(decoder.config["logbase"])
