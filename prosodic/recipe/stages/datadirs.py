"""Splitting, merging, subsetting, validating and fixing data directories."""

import shutil
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from prosodic.core.dataset import Dataset
from prosodic.core.errors import InputError
from prosodic.core.files import read_lines, write_text
from prosodic.formats.datadir import read_datadir, write_datadir, write_speakers
from prosodic.formats.keyed import read_keyed, write_keyed
from prosodic.formats.utterances import read_utterances

_BY_UTTERANCE = ("utt2spk", "text", "utt2meeting", "segments", "labels.*")
_FIX = "Run utils/fix_data_dir.sh."


def split_data(data: Path, out: Path, jobs: int) -> int:
    """Write `out/1` to `out/N` with whole meetings and about equal words; N is less than `jobs` if meetings are few."""
    dataset = read_datadir(data)
    meetings = dataset.transcript.recordings
    shares: list[set[str]] = [set() for _ in range(max(min(jobs, len(meetings)), 1))]
    loads = np.zeros(len(shares))
    for name in sorted(meetings, key=lambda name: -len(meetings[name])):
        shares[loads.argmin()].add(name)
        loads[loads.argmin()] += len(meetings[name])
    for job, share in enumerate(shares, 1):
        write_datadir(out / str(job), dataset.only(share))
    return len(shares)


def subset_data(data: Path, out: Path, patterns: Sequence[str]) -> None:
    dataset = read_datadir(data)
    meetings = dataset.transcript.recordings
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in meetings):
            raise InputError(f"no meeting matches {pattern!r}", "See column 2 of utt2meeting.", path=data)
    write_datadir(out, dataset.only({name for name in meetings if any(fnmatchcase(name, p) for p in patterns)}))


def merge_data(parts: Sequence[Path], out: Path) -> str:
    """Join the jobs' outputs, in an order that does not depend on their number. Says how many words have times."""
    names = {file.relative_to(part) for part in parts for file in part.rglob("[!.]*") if file.is_file()}
    for name in sorted(names - {Path("utt2spk"), Path("spk2utt")}):
        lines = [line for part in parts if (part / name).exists() for _, line in read_lines(part / name)]
        if name != Path("words.ctm") or not any(" * " in line for line in lines):
            lines.sort(key=lambda line: line.partition(" ")[0])
        write_text(out / name, "".join(f"{line}\n" for line in lines))
    write_speakers(out, {key: entry.value for part in parts for key, entry in read_keyed(part / "utt2spk").items()})
    untimed = np.isnan(read_datadir(out).transcript.start)
    return (
        f"{len(untimed):,} words, of which {untimed.sum():,} ({untimed.sum() / max(len(untimed), 1):.2%}) have no times"
    )


def validate_data(data: Path, check_audio: bool = True) -> Dataset:
    dataset = read_datadir(data)
    for path in [*_tables(data), *data.glob("wav.scp"), *data.glob("spk2utt")]:
        entries = list(read_keyed(path).items())
        for (before, _), (key, entry) in zip(entries, entries[1:], strict=False):
            if key < before:
                raise InputError(f"{key!r} is out of order", _FIX, path=path, line=entry.line)
    speakers = {key: entry.value for key, entry in read_keyed(data / "utt2spk").items()}
    inverse = read_keyed(data / "spk2utt") if (data / "spk2utt").exists() else {}
    if {key: speaker for speaker, entry in inverse.items() for key in entry.value.split()} != speakers:
        raise InputError("not the inverse of utt2spk", _FIX, path=data / "spk2utt")
    if check_audio and dataset.audio:
        _check_audio(data, dataset)
    return dataset


def _check_audio(data: Path, dataset: Dataset) -> None:
    from prosodic.speech.audio import OVERSHOOT_SECONDS, AudioSource, duration

    entries, lengths = read_keyed(data / "wav.scp"), {}
    for utterance in read_utterances(data).values():
        line, source = entries[utterance.wav_key]
        if source not in lengths:
            lengths[source] = duration(AudioSource.from_wav_scp(source))
        rows = dataset.transcript.streams.get((utterance.meeting, utterance.speaker), slice(0))
        if (last := np.nanmax(dataset.transcript.end[rows], initial=0)) > lengths[source] + OVERSHOOT_SECONDS:
            cause = f"the audio lasts {lengths[source]:.1f} s but its words run to {last:.1f} s"
            raise InputError(cause, "Check the file and the units of the times.", path=data / "wav.scp", line=line)


def fix_data(data: Path) -> list[str]:
    """Sort, drop repeated lines and keep the utterances that every table has. Returns those dropped."""
    (data / "utt2spk").stat()
    backup = next(path for n in range(1, 1 << 30) if not (path := data / ".backup" / str(n)).exists())
    tables = {path: _read_loosely(path) for path in [*_tables(data), *data.glob("wav.scp")]}
    segments, audio = tables.get(data / "segments"), tables.pop(data / "wav.scp", None)
    everything = set().union(*tables.values())
    wav_key = {key: (segments.get(key, "").split() or [""])[0] if segments else key for key in everything}
    kept = {key for key in everything if all(key in t for t in tables.values())}
    kept = {key for key in kept if audio is None or wav_key[key] in audio}
    if not kept:
        raise InputError("no utterance is in every table", "Check that they use the same ids.", path=data)
    shutil.copytree(data, backup, ignore=lambda folder, names: [n for n in names if Path(folder, n).is_dir()])
    for path, table in tables.items():
        write_keyed(path, {key: table[key] for key in kept})
    if audio is not None:
        write_keyed(data / "wav.scp", {wav_key[key]: audio[wav_key[key]] for key in kept})
    dropped = everything - kept
    for path in data.glob("*.ctm"):
        write_text(path, "".join(f"{line}\n" for _, line in read_lines(path) if line.split()[0] not in dropped))
    write_speakers(data, {key: tables[data / "utt2spk"][key] for key in kept})
    return sorted(dropped)


def _tables(data: Path) -> list[Path]:
    return [path for pattern in _BY_UTTERANCE for path in sorted(data.glob(pattern))]


def _read_loosely(path: Path) -> dict[str, str]:
    table: dict[str, str] = {}
    for number, line in read_lines(path):
        key, *rest = line.split(None, 1)
        if table.setdefault(key, "".join(rest)) != "".join(rest):
            raise InputError(f"{key!r} has two different lines", "Remove the wrong one.", path=path, line=number)
    return table
