"""Stage 1 on audio: times and phones for reference words, and recognition."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Dataset
from prosodic.core.errors import InputError
from prosodic.core.matching import match_words, spoken_words
from prosodic.core.progress import progress
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.formats.datadir import bare_phones, read_datadir, read_placed_ctm, write_datadir
from prosodic.formats.keyed import utterance_id
from prosodic.formats.nbest import NBEST, Entry, write_nbest
from prosodic.formats.transcripts.ctm import read_ctm
from prosodic.formats.transcripts.textgrid import read_alignment
from prosodic.formats.utterances import read_utterances
from prosodic.scoring.transfer import renamed


def _by_source(dataset: Dataset) -> Iterator[tuple[str, Array]]:
    """Each audio source of each recording with the rows heard in it: speakers may share a microphone."""
    if not dataset.audio:
        raise InputError("the data directory has no wav.scp", "Alignment and recognition need audio.")
    groups = defaultdict(list)
    for key, rows in dataset.transcript.streams.items():
        groups[key[0], dataset.audio[key]].append(rows)
    for (_, source), parts in progress(groups.items()):
        yield source, np.sort(np.concatenate(parts))


def align_data(data: Path, out: Path) -> None:
    from prosodic.speech.align import align
    from prosodic.speech.audio import AudioSource

    dataset = read_datadir(data)
    transcript, phones = dataset.transcript, []
    start, end = np.full((2, len(transcript)), np.nan)
    for source, rows in _by_source(dataset):
        aligned, found = align(transcript.take(rows), AudioSource.from_wav_scp(source))
        start[rows], end[rows] = aligned.start, aligned.end
        phones.append(found)
    _write_aligned(out, dataset, start, end, Transcript.concatenate(phones))


def _write_aligned(out: Path, dataset: Dataset, start: Array, end: Array, phones: Transcript) -> None:
    """A word that was not aligned keeps the times that it came with, if it had both."""
    old = dataset.transcript
    kept = np.isnan(start) & (old.end >= old.start)
    timed = old.with_times(np.where(kept, old.start, start), np.where(kept, old.end, end))
    write_datadir(out, Dataset(timed, dataset.audio, phones))


def import_alignments(data: Path, alignments: Path, out: Path) -> None:
    """From a phone CTM; a folder with `phones.ctm` and perhaps `words.ctm`; or a folder of TextGrids."""
    dataset = read_datadir(data)
    transcript = dataset.transcript
    words, phones = (_as_ours(part, transcript) for part in _read_alignments(alignments, transcript))
    if not phones.streams.keys() & transcript.streams.keys():
        raise InputError(
            f"nothing here is named like an utterance or meeting of {data}", "Check the ids.", path=alignments
        )
    if not len(words) and np.isnan(transcript.start).all():
        raise InputError("the words have no times", "Give a folder that has words.ctm too.", path=alignments)
    start, end, words = *np.full((2, len(transcript)), np.nan), spoken_words(words)
    for key in transcript.streams.keys() & words.streams.keys():
        rows, timed = transcript.streams[key], words.streams[key]
        partner = match_words(transcript.tokens[rows], words.tokens[timed])[0]
        rows, timed = rows[partner >= 0], timed[partner[partner >= 0]]
        start[rows], end[rows] = words.start[timed], words.end[timed]
    ours = np.array([key in transcript.streams for key in phones.streams])[phones.stream_codes]
    _write_aligned(out, dataset, start, end, bare_phones(phones.take(ours)))


def _read_alignments(path: Path, transcript: Transcript) -> tuple[Transcript, Transcript]:
    folder = path if path.is_dir() else path.parent
    if path.is_dir() and not (path / "phones.ctm").exists():
        wanted = {*transcript.recordings, *map(utterance_id, transcript.streams)}
        grids = [
            read_alignment(p) for p in sorted(path.rglob("*")) if p.suffix.lower() == ".textgrid" and p.stem in wanted
        ]
        return Transcript.concatenate(grid[0] for grid in grids), Transcript.concatenate(grid[1] for grid in grids)
    words = _read_ctm(path / "words.ctm", folder) if (path / "words.ctm").exists() else Transcript.of([])
    return words, _read_ctm(path / "phones.ctm" if path.is_dir() else path, folder)


def _read_ctm(path: Path, folder: Path) -> Transcript:
    """Beside a data directory's `utt2spk` and `segments`, times may count from the start of each segment."""
    if not (folder / "utt2spk").exists():
        return read_ctm(path)
    rows = read_placed_ctm(path, read_utterances(folder))[0]
    return rows.take(rows.time_order())


def _as_ours(rows: Transcript, transcript: Transcript) -> Transcript:
    """Under the data's own recordings and speakers: named by utterance, or by a meeting with one speaker."""
    speakers = defaultdict(list)
    for key in transcript.streams:
        speakers[key[0]].append(key)
    named = {name: keys[0] for name, keys in speakers.items() if len(keys) == 1}
    named |= {utterance_id(key): key for key in transcript.streams}
    return renamed(rows, {key: named[key[0]] for key in rows.streams if key[0] in named})


def recognise_data(data: Path, out: Path, nbest: int, whisper: str | None = None) -> None:
    """With pocketsphinx; or with a Whisper model, which gives no phones and no lists."""
    from prosodic.speech.audio import AudioSource
    from prosodic.speech.recognise import Recognition, recognise
    from prosodic.speech.whisper import transcribe

    dataset = read_datadir(data)
    results, entries = [], []
    audio: dict[StreamKey, str] = {}
    for source, rows in _by_source(dataset):
        recording, speakers = dataset.transcript.recording[rows[0]], set(dataset.transcript.speaker[rows])
        speaker = min(speakers) if len(speakers) == 1 else f"{min(speakers)}+"
        sound = AudioSource.from_wav_scp(source)
        if whisper:
            heard = transcribe(sound, recording, whisper, "en")
            words = label_written(Transcript.of(heard.word, heard.start, heard.end, speaker, recording))
            results.append(Recognition(words, Transcript.of([]), []))
        else:
            results.append(recognise(sound, recording, speaker, nbest))
        audio[recording, speaker] = source
        utterance = utterance_id((recording, speaker))
        for found in results[-1].nbest:
            segment, costs = f"{utterance}_{round(found.start * 100):08d}", (-found.acoustic_score, -found.lm_score)
            entries.append(Entry(utterance, segment, (found.start, found.end), found.rank + 1, *costs, found.words))
    if not whisper:
        write_nbest(out / NBEST, entries)
    words = Transcript.concatenate(result.words for result in results)
    phones = None if whisper else Transcript.concatenate(result.phones for result in results)
    write_datadir(out, Dataset(words, audio, phones))
