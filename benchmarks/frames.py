"""CPU time of the pitch and energy frames against other pitch trackers, and agreement with Praat.

The files are joined into one 16 kHz WAV that every tracker reads. Python trackers are timed after a warm-up, so
imports and compilation are left out. Peers that are not installed are skipped.
"""

import importlib.util
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import soundfile

from prosodic.core.arrays import Array
from prosodic.speech.audio import AudioSource, open_audio
from prosodic.speech.frames import FRAME_RATE, FrameSettings, compute_frames

RATE = 16000
KALDI = "compute-kaldi-pitch-feats"
SETTINGS = FrameSettings()


def join_audio(paths: Sequence[Path], wav: Path) -> None:
    with soundfile.SoundFile(wav, "w", RATE, 1, "PCM_16") as joined:
        for path in paths:
            with open_audio(AudioSource(str(path))) as audio:
                for block in audio.blocks(RATE):
                    joined.write(block)


def time_trackers(wav: Path) -> list[tuple[str, float]]:
    """The name and CPU seconds of each tracker that is present."""
    trackers: list[tuple[str, Callable[[Path], object], object]] = [
        ("prosodic", lambda path: compute_frames(AudioSource(str(path))), True),
        (f"Kaldi {KALDI}", _kaldi, shutil.which(KALDI)),
        ("Praat, autocorrelation", _praat, importlib.util.find_spec("parselmouth")),
        ("openSMILE, all eGeMAPS descriptors", _opensmile, importlib.util.find_spec("opensmile")),
    ]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        opening = Path(folder, "opening.wav")
        soundfile.write(opening, *soundfile.read(wav, frames=10 * RATE))
        for name, run, present in trackers:
            if present:
                run(opening)
                before = _cpu_seconds()
                run(wav)
                rows.append((name, _cpu_seconds() - before))
    return rows


def praat_agreement(paths: Sequence[Path]) -> dict[str, float]:
    """For each F0 column, the share within 20% of Praat of the frames that both call voiced. A file is one speaker."""
    columns = ("f0_raw", "f0", "f0_stylised")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        wav = Path(folder, "one.wav")
        for path in paths:
            join_audio([path], wav)
            frames, (times, f0) = compute_frames(AudioSource(str(wav))), _praat(wav)
            rows = np.rint(times[f0 > 0] * FRAME_RATE).astype(int)
            ratios.append([frames[column][rows] / f0[f0 > 0] for column in columns])
    pooled = np.concatenate(ratios, axis=1)
    return {c: float(np.mean(abs(r[~np.isnan(r)] - 1) <= 0.2)) for c, r in zip(columns, pooled, strict=True)}


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


def _kaldi(wav: Path) -> None:
    subprocess.run([KALDI, "scp:-", "ark:-"], input=f"audio {wav}\n".encode(), capture_output=True, check=True)


def _praat(wav: Path) -> tuple[Array, Array]:
    import parselmouth

    pitch = parselmouth.Sound(str(wav)).to_pitch_ac(1 / FRAME_RATE, SETTINGS.min_f0, pitch_ceiling=SETTINGS.max_f0)
    return pitch.xs(), pitch.selected_array["frequency"]


def _opensmile(wav: Path) -> None:
    import opensmile

    features = opensmile.FeatureSet.eGeMAPSv02
    opensmile.Smile(features, opensmile.FeatureLevel.LowLevelDescriptors).process_file(str(wav))
