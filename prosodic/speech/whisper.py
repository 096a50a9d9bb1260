"""Recognition with faster-whisper, which is in the extra `whisper`."""

import importlib.util
import os
import shlex
import sys
from functools import lru_cache
from typing import Any

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.offline import onnxruntime
from prosodic.core.progress import progress
from prosodic.core.transcript import Transcript
from prosodic.formats.recognisers.reader import read_objects
from prosodic.speech.audio import AudioSource, open_audio

_RATE = 16000


def transcribe(
    source: AudioSource, recording: str, model: str, language: str | None = None, jobs: int = 1
) -> Transcript:
    """Timed words with Whisper's own marks, confidences and language. `model` is a name or a folder."""
    if not importlib.util.find_spec("faster_whisper"):
        remedy = f"Run: {shlex.quote(sys.executable)} -m pip install faster-whisper"
        raise InputError("recognising speech needs the extra `whisper`", remedy, path=source.location)
    with open_audio(source) as audio:
        samples = np.concatenate([np.empty(0, dtype=np.float32), *audio.blocks(_RATE)])
    code = language and language.lower().replace("_", "-").partition("-")[0]
    try:
        # Silence is cut out first, since Whisper makes up words for it.
        segments, about = _load(model, jobs).transcribe(samples, language=code, word_timestamps=True, vad_filter=True)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f"Whisper cannot read this ({str(error)[:80]})", "Check --language.", path=source.location
        ) from None
    return read_objects({"language": about.language, "segments": list(progress(segments, unit="segment"))}, recording)


@lru_cache(1)
def _load(model: str, jobs: int) -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    onnxruntime()  # its detector of speech imports this
    from faster_whisper import WhisperModel

    def load(cached: bool) -> Any:
        return WhisperModel(model, device="cpu", compute_type="int8", cpu_threads=jobs, local_files_only=cached)

    try:
        try:
            return load(cached=True)
        except OSError:
            print(f"Downloading the Whisper model {model}, once.", file=sys.stderr)
            return load(cached=False)
    except Exception as error:  # the hub's client and CTranslate2 share no class
        cause = f"cannot load the Whisper model {model!r} ({str(error).strip().splitlines()[0][:120]})"
        raise InputError(cause, "Give --whisper-model a name such as base, or a CTranslate2 folder.") from None
