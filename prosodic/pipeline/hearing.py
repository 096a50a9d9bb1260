"""The audio's part in reading: recognising it, fitting the words' times to it, and aligning words that have none."""

import warnings
from dataclasses import replace
from functools import cache

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.formats.times import repaired
from prosodic.formats.transcripts import recording_name
from prosodic.languages.other import is_english
from prosodic.pipeline.language import languages_of
from prosodic.pipeline.options import Options
from prosodic.pipeline.speech import Speech
from prosodic.speech.audio import AudioSource, duration, open_audio

_STEREO_NAMES = (["A", "B"], ["1", "2"], ["0", "1"], ["ch_0", "ch_1"])
_WELL_ALIGNED = 0.9  # of the words


def recognised(path: StrPath, options: Options) -> Speech:
    source, name = AudioSource(str(path)), recording_name(path)
    if options.recogniser == "whisper":
        from prosodic.speech.whisper import transcribe

        words = repaired(transcribe(source, name, options.whisper_model, options.language, options.threads))
    else:
        from prosodic.speech.recognise import recognise

        words = recognise(source, name, "").words
    if not len(words):
        warnings.warn(f"{path}: no speech was recognised", stacklevel=1)
    return replace(Speech.of(words), audio=dict.fromkeys(words.streams, source))


def with_audio(speech: Speech, path: StrPath | None, options: Options) -> Speech:
    speech = _within_audio(speech if path is None else replace(speech, audio=_channels(speech.words, path)))
    words, languages = speech.words, languages_of(speech.words, options.language)
    start, end = words.start.copy(), words.end.copy()
    untimed = ~words.timed
    for name in {name for name, _ in speech.audio}:
        rows = words.recordings[name]
        if untimed[rows[0]] and not is_english(languages[name]):
            warnings.warn(f"{name}: only English can be aligned, so the audio gives no times", stacklevel=1)
        elif untimed[rows[0]]:
            aligned = speech.take(rows).aligned()[0]
            start[rows], end[rows] = aligned.start, aligned.end
            if (failed := np.isnan(aligned.start + aligned.end).sum()) > (1 - _WELL_ALIGNED) * len(rows):
                cause = f"{failed:,} of {len(rows):,} words could not be aligned"
                warnings.warn(f"{name}: {cause}. Check that the audio belongs to them", stacklevel=1)
    return replace(speech, words=words.with_times(start, end))


def _channels(words: Transcript, path: StrPath) -> dict[StreamKey, AudioSource]:
    """Speakers A and B, or 1 and 2, of a stereo file are its channels."""
    if len(words.recordings) > 1:
        cause = f"one audio file cannot belong to {len(words.recordings)} recordings"
        raise InputError(cause, "Segment one at a time, or give a data directory with a wav.scp.", path=path)
    speakers = sorted(speaker for _, speaker in words.streams)
    with open_audio(AudioSource(str(path))) as sound:
        stereo = speakers in _STEREO_NAMES and sound.channels == 2
    return {key: AudioSource(str(path), channel=speakers.index(key[1]) if stereo else None) for key in words.streams}


def _within_audio(speech: Speech) -> Speech:
    """Times past the end are clipped or unknown. If most are, the audio cannot be theirs, and is left out."""
    words, length = speech.words, cache(duration)
    limit = np.full(len(words), np.inf)
    for key, source in speech.audio.items():
        limit[words.streams[key]] = length(source)
    late, audio = words.start >= limit, dict(speech.audio)
    for name, rows in words.recordings.items():
        if 2 * late[rows].sum() > np.isfinite(words.start[rows]).sum():
            cause = f"the audio lasts {limit[rows].min():.1f} s and most of the words come later"
            warnings.warn(f"{name}: {cause}, so it is not used", stacklevel=1)
            late[rows], limit[rows] = False, np.inf
            audio = {key: source for key, source in audio.items() if key[0] != name}
    start, end = np.where(late, np.nan, words.start), np.where(late, np.nan, np.minimum(words.end, limit))
    return replace(speech, words=words.with_times(start, end), audio=audio)
