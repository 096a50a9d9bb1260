"""Any stretch of a `wav.scp` entry as mono float32, at the rate that the caller wants."""

import importlib.util
import io
import itertools
import math
import os
import shlex
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np
import soundfile
import soxr

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError

BLOCK_SECONDS = 30
OVERSHOOT_SECONDS = 0.5  # how far word times may run past the audio, as in Kaldi's extract-segments
_RUN_IN_SECONDS = 0.25  # lets the resampler, and a lossy decoder after a seek, settle
_PLACEHOLDER_WAV_BYTES = 0x7FFF0000  # programs that cannot rewind their output declare 0, or at least this
_DECODED_RATE = 16000
_UNKNOWN_FRAMES = 1 << 62
_BROKEN_PIPE = 141  # a shell's status for SIGPIPE, which Windows does not name
_FORMATS = "Give WAV, FLAC, SPHERE, MP3 or Opus. Video and other containers need the extra `whisper`."


@dataclass(frozen=True)
class AudioSource:
    """A file, or a shell command that prints one. `channel` counts from 0; None mixes all channels down."""

    location: str
    is_command: bool = False
    channel: int | None = None
    content: bytes | None = field(default=None, repr=False)  # a WAV file in memory, which `location` only names

    @classmethod
    def from_wav_scp(cls, value: str) -> "AudioSource":
        value = value.strip()
        return cls(value[:-1].rstrip(), is_command=True) if value.endswith("|") else cls(value)

    def as_wav_scp(self) -> str:
        """Kaldi reads only WAV, so anything else becomes a command."""
        if self.is_command:
            return f"{self.location} |"
        path = os.path.abspath(self.location)
        if path.lower().endswith(".wav") and shlex.quote(path) == path:
            return path
        return f"ffmpeg -nostdin -v error -i {shlex.quote(f'file:{path}')} -ac 1 -f wav - |"


class Audio:
    """An open source. Only the stretch asked for is ever in memory."""

    def __init__(self, file: soundfile.SoundFile, source: AudioSource) -> None:
        if source.channel is not None and not 0 <= source.channel < file.channels:
            remedy = f"Choose a channel from 0 to {file.channels - 1}."
            raise InputError(f"has no channel {source.channel}", remedy, path=source.location)
        self._file, self._source = file, source
        self.channels: int = file.channels
        self.duration: float = file.frames / file.samplerate

    def read(self, start: float, end: float, rate: int) -> Array:
        """The samples from `start` to `end` seconds, with zeros where that lies outside the recording."""
        native = self._file.samplerate
        first, count = round(start * rate), round(end * rate) - round(start * rate)
        ticks = math.gcd(native, rate)  # instants a second at which both rates have a sample
        tick = max(0, math.floor((start - _RUN_IN_SECONDS) * ticks))
        samples = self._read_native(tick * native // ticks, math.ceil((end + _RUN_IN_SECONDS) * native))
        if rate != native:
            samples = soxr.resample(samples, native, rate)
        skip = first - tick * rate // ticks
        samples = np.pad(samples[max(skip, 0) :], (max(-skip, 0), 0))[:count]
        return np.pad(samples, (0, count - len(samples)))

    def blocks(self, rate: int) -> Iterator[Array]:
        """The whole recording, `BLOCK_SECONDS` at a time."""
        for start in range(0, math.ceil(self.duration), BLOCK_SECONDS):
            yield self.read(start, min(start + BLOCK_SECONDS, self.duration), rate)

    def check_covers(self, times: Array) -> None:
        last = np.fmax.reduce(times, axis=None, initial=0.0)
        if last > self.duration + OVERSHOOT_SECONDS:
            cause = f"the audio lasts {self.duration:.1f} s but its words run to {last:.1f} s"
            raise InputError(cause, "Check that it is whole and belongs to these words.", path=self._source.location)

    def _read_native(self, first: int, last: int) -> Array:
        if first >= min(last, self._file.frames):
            return np.zeros(0, dtype=np.float32)
        try:
            self._file.seek(first)
            channels = self._file.read(last - first, dtype="float32", always_2d=True)
        except soundfile.LibsndfileError as error:
            cause = f"damaged audio after {first / self._file.samplerate:.0f} s ({error.error_string.rstrip('.')})"
            raise InputError(cause, "Check that the file is whole.", path=self._source.location) from None
        mixed = self._source.channel is None and self._file.channels > 1
        samples = channels.mean(axis=1) if mixed else channels[:, self._source.channel or 0]
        if not np.isfinite(samples).all():
            raise InputError("some samples are NaN or infinite", "Export the audio again.", path=self._source.location)
        return samples


@contextmanager
def open_audio(source: AudioSource) -> Iterator[Audio]:
    """A command runs once, into a temporary file."""
    with ExitStack() as stack:
        if source.content is not None:
            yield Audio(stack.enter_context(soundfile.SoundFile(io.BytesIO(source.content))), source)
            return
        path = _run(["bash", "-o", "pipefail", "-c", source.location], source, stack) if source.is_command else None
        yield Audio(_open(path or source.location, source, stack), source)


def duration(source: AudioSource) -> float:
    with open_audio(source) as audio:
        return audio.duration


def _open(path: str, source: AudioSource, stack: ExitStack) -> soundfile.SoundFile:
    try:
        raw = stack.enter_context(open(path, "rb"))  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot open the audio ({error.strerror})", "Check the path.", path=path) from None
    if not raw.seekable():
        with open(spool := _scratch(stack), "wb") as copy:
            shutil.copyfileobj(raw, copy)
        return _open(spool, source, stack)
    header = raw.read(1024)
    if header.startswith(b"NIST_1A") and b"embedded-shorten" in header:
        return _open(_convert(path, "nistsphere", source, stack), source, stack)
    try:
        file = stack.enter_context(soundfile.SoundFile(_as_libsndfile_takes_it(path)))
        if header.startswith(b"RIFF") and (offset := _unmeasured_data(raw)):
            layout = file.samplerate, file.channels, file.subtype, "LITTLE", "RAW"
            return stack.enter_context(soundfile.SoundFile(_Tail(raw, offset), "r", *layout))
    except (soundfile.LibsndfileError, TypeError, ValueError):
        if header and _demux(path, decoded := _scratch(stack)):
            return stack.enter_context(soundfile.SoundFile(decoded))
        cause = "not audio in a known format" if header else "the audio is empty"
        raise InputError(cause, _FORMATS, path=source.location) from None
    if file.format == "FLAC" and file.frames >= _UNKNOWN_FRAMES:
        return _open(_convert(path, "flac", source, stack), source, stack)
    return file


def _as_libsndfile_takes_it(path: str) -> str | bytes:
    """Windows wants wide characters; elsewhere a name may be any bytes."""
    return os.path.abspath(path) if os.name == "nt" else os.fsencode(os.path.abspath(path))


def _scratch(stack: ExitStack) -> str:
    """A path in a temporary folder: Windows cannot open a temporary file a second time."""
    return os.path.join(stack.enter_context(tempfile.TemporaryDirectory()), "audio")


def _demux(path: str, target: str) -> bool:
    """Decode the first audio track of a video or compressed container, if PyAV is installed and can."""
    if not importlib.util.find_spec("av"):
        return False
    import av

    try:
        # A playlist may name other files or addresses, and none is opened.
        with open(path, "rb") as raw, av.open(raw, "r", options={"protocol_whitelist": "none"}) as container:
            track = container.streams.audio[0]
            resampler = av.AudioResampler("s16", track.layout, _DECODED_RATE)
            with soundfile.SoundFile(target, "w", _DECODED_RATE, track.layout.nb_channels, format="RF64") as out:
                for frame in itertools.chain(container.decode(track), [None]):
                    for block in resampler.resample(frame):
                        out.write(block.to_ndarray().reshape(-1, out.channels))
    except (av.FFmpegError, IndexError, ValueError):
        return False
    return True


def _convert(path: str, container: str, source: AudioSource, stack: ExitStack) -> str:
    """A WAV copy of what libsndfile recognises but cannot decode."""
    path, sphere = os.path.abspath(path), container == "nistsphere"
    if shutil.which("ffmpeg"):
        command = ["ffmpeg", "-nostdin", "-v", "error", "-f", container, "-i", f"file:{path}", "-f", "wav", "-"]
    elif sphere and shutil.which("sph2pipe"):
        command = ["sph2pipe", "-p", "-f", "wav", path]
    elif sphere:
        raise InputError("shorten-compressed SPHERE", "Put ffmpeg or sph2pipe on PATH.", path=source.location)
    else:
        raise InputError("FLAC with no stated length", "Put ffmpeg on PATH, or give WAV.", path=source.location)
    return _run(command, source, stack)


def _run(command: Sequence[str], source: AudioSource, stack: ExitStack) -> str:
    with open(_scratch(stack), "wb") as output:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE)
    if done.returncode not in (0, _BROKEN_PIPE):  # a later part of a pipe may stop reading early
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = f"{'the command' if source.is_command else command[0]} failed with status {done.returncode}"
        raise InputError(cause + (f" ({said})" if said else ""), "Run it by hand to see why.", path=source.location)
    return output.name


def _unmeasured_data(wav: IO[bytes]) -> int | None:
    """Where the samples begin, if the header's length for them is a placeholder."""
    wav.seek(12)
    while len(chunk := wav.read(8)) == 8:
        name, size = struct.unpack("<4sI", chunk)
        if name == b"data":
            return None if 0 < size < _PLACEHOLDER_WAV_BYTES else wav.tell()
        wav.seek(size + size % 2, os.SEEK_CUR)
    return None


class _Tail(io.RawIOBase):
    """A file without its first `offset` bytes."""

    def __init__(self, file: io.BufferedReader, offset: int) -> None:
        self._file, self._offset = file, offset
        file.seek(offset)

    def seek(self, position: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(position + (self._offset if whence == os.SEEK_SET else 0), whence) - self._offset

    def readinto(self, buffer: Any) -> int:
        return self._file.readinto(buffer)
