"""Writes the synthetic meetings as data directories, with audio and a recogniser's imagined output."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator

from prosodic.core.dataset import Dataset
from prosodic.core.files import atomic_path
from prosodic.core.transcript import Transcript
from prosodic.formats.datadir import write_datadir
from prosodic.formats.keyed import utterance_id
from prosodic.formats.nbest import Entry, write_nbest
from prosodic.recipe.corpora.synthetic.script import BACKCHANNELS, LABELS, Word, meeting_sentences, vocabulary
from prosodic.recipe.corpora.synthetic.voice import SAMPLE_RATE, Phone, pronounce, render

_MEETINGS = {"train": 6, "dev": 2, "test": 2}
_SPEAKERS = 3
_HYPOTHESES = 4

Spoken = list[tuple[Word, list[Phone]]]


def generate(out: Path, seed: int = 0) -> None:
    rng, words, phones, audio = np.random.default_rng(seed), [], [], {}
    names = {split: [f"{split}{number + 1}" for number in range(count)] for split, count in _MEETINGS.items()}
    for meeting in (name for split in names.values() for name in split):
        speakers = _hold_meeting(rng)
        seconds = max(said[-1][1][-1].end for said in speakers.values()) + 1
        for speaker, said in speakers.items():
            sounds = [phone for _, own in said for phone in own]
            labels = dict(zip(LABELS, zip(*(word.labels for word, _ in said), strict=True), strict=True))
            times = [own[0].start for _, own in said], [own[-1].end for _, own in said]
            words.append(Transcript.of([word.text for word, _ in said], *times, speaker, meeting, labels))
            symbols, starts, ends, *_ = zip(*sounds, strict=True)
            phones.append(Transcript.of(symbols, starts, ends, speaker, meeting))
            audio[meeting, speaker] = f"audio/{speaker}-{meeting}.wav"
            with atomic_path(out / audio[meeting, speaker]) as partial:
                soundfile.write(partial, render(rng, sounds, seconds), SAMPLE_RATE)
    whole = Dataset(Transcript.concatenate(words), audio, Transcript.concatenate(phones))
    for split, meetings in names.items():
        write_datadir(out / split, whole.only(meetings))
    recognised = _misrecognise(rng, whole.transcript)
    write_datadir(out / "asr-synthetic", replace(whole, transcript=recognised))
    write_nbest(out / "nbest", _lists(rng, whole.only(names["dev"] + names["test"]).transcript))


def _hold_meeting(rng: Generator) -> dict[str, Spoken]:
    voices = {f"speaker{number}": 100 + 15 * number for number in rng.permutation(8)[:_SPEAKERS]}
    said: dict[str, Spoken] = {speaker: [] for speaker in voices}

    def say(speaker: str, sentence: list[Word], start: float) -> float:
        start = max(start, said[speaker][-1][1][-1].end if said[speaker] else 0)
        for place, word in enumerate(sentence):
            f0 = voices[speaker] * (1.3 - 0.25 * place / len(sentence)) * rng.lognormal(0, 0.04)
            ends, hesitates = word.event == "sentence", word.event != "fluent" or rng.random() < 0.06
            glide = (1.3 if word.act == "question" else 0.8) if ends and rng.random() < 0.85 else rng.normal(1, 0.05)
            stretch, level = rng.uniform(1.1, 1.9) if ends else 1, rng.uniform(0.1, 0.2) * (0.7 if ends else 1)
            said[speaker].append((word, pronounce(rng, word.text, start, stretch, (f0, f0 * glide), level)))
            start = said[speaker][-1][1][-1].end + (rng.exponential(0.3) if hesitates and rng.random() < 0.6 else 0)
        return start

    speaker, clock, topic = min(voices), 0.5, 0
    for number, sentence in enumerate(meeting_sentences(rng, topics=4, per_topic=18)):
        others = [name for name in voices if name != speaker]
        if number < _SPEAKERS or rng.random() < 0.35:
            speaker = list(voices)[number] if number < _SPEAKERS else str(rng.choice(others))
        start = clock + (rng.uniform(0.5, 2.5) if sentence[0].topic != topic else 0)
        clock, topic = say(speaker, sentence, start), sentence[0].topic
        if rng.random() < 0.3 and (listener := str(rng.choice(others))) != speaker:
            say(listener, [Word(str(rng.choice(BACKCHANNELS)), "backchannel", topic, "sentence")], clock - 0.5)
    return said


def _misrecognise(rng: Generator, transcript: Transcript) -> Transcript:
    """About one word in six is replaced or lost."""
    roll, words = rng.random(len(transcript)), transcript.word.copy()
    words[roll < 0.12] = rng.choice(vocabulary(), int(np.sum(roll < 0.12))).tolist()
    return replace(transcript, word=words, labels={}).take(roll < 0.96)


def _lists(rng: Generator, transcript: Transcript) -> Iterator[Entry]:
    for number, rows in enumerate(transcript.sentences(transcript.shifted(transcript.start, 1) - transcript.end > 1)):
        said = transcript.take(rows)
        utterance, span = utterance_id((said.recording[0], said.speaker[0])), (said.start[0], said.end[-1])
        guesses = [_misrecognise(rng, said) for _ in range(_HYPOTHESES)]
        costs = [10.0 * len(set(said.word) - set(guess.word)) + rng.normal(100, 15) for guess in guesses]
        for rank, index in enumerate(np.argsort(costs), 1):
            yield Entry(utterance, f"{utterance}_{number:04d}", span, rank, costs[index], 0.0, guesses[index])
