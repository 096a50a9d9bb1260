import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
import soxr

from prosodic.core.errors import InputError
from prosodic.speech.audio import AudioSource, duration, open_audio


def tone(rate, seconds=2):
    return 0.4 * np.sin(2 * np.pi * 233 * np.arange(rate * seconds) / rate)


def read(source, start=0.5, end=1.5, rate=16000):
    with open_audio(source) as audio:
        return audio.read(start, end, rate)


@pytest.mark.parametrize(
    ("container", "subtype", "rate"),
    [
        ("WAV", "PCM_U8", 11025),
        ("WAV", "PCM_24", 44100),
        ("WAV", "DOUBLE", 16001),
        ("FLAC", "PCM_16", 96000),
        ("NIST", "ULAW", 8000),
        ("MP3", "MPEG_LAYER_III", 44100),
        ("OGG", "OPUS", 48000),
    ],
)
def test_every_format_gives_the_same_samples(save, container, subtype, rate):
    source = save(tone(rate), rate, "audio", format=container, subtype=subtype)
    assert duration(source) == pytest.approx(2, abs=0.01)
    assert read(source).dtype == np.float32
    np.testing.assert_allclose(read(source), tone(16000)[8000:24000], atol=0.03)


def test_channels_are_mixed_or_chosen(save):
    source = save(np.outer(tone(16000), [1, 0, 0.5]))
    for channel, gain in ((None, 0.5), (0, 1), (1, 0)):
        chosen = AudioSource(source.location, channel=channel)
        np.testing.assert_allclose(read(chosen, 0, 2), gain * tone(16000), atol=1e-4)
    with pytest.raises(InputError, match="no channel 3"):
        read(AudioSource(source.location, channel=3))


def test_blocks_join_without_a_seam(save):
    noise = np.random.default_rng(0).normal(0, 0.1, 22050 * 65)
    with open_audio(save(noise, 22050, subtype="FLOAT")) as audio:
        joined = np.concatenate(list(audio.blocks(8000)))
    np.testing.assert_allclose(joined, soxr.resample(noise, 22050, 8000), atol=1e-5)


def test_outside_the_recording_is_silence(save):
    source = save(tone(16000))
    np.testing.assert_allclose(read(source, -1, 3), np.pad(tone(16000), 16000), atol=1e-4)
    assert read(source, 5, 6, 8000).tolist() == [0] * 8000


@pytest.mark.parametrize("length", [0, 1_000_000, 0x7FFFF000, 0xFFFFFFFF])
def test_piped_wav_with_a_false_length(save, length):
    path = Path(save(tone(16000)).location)
    wav = path.read_bytes()
    path.write_bytes(wav[:4] + struct.pack("<I", length) + wav[8:40] + struct.pack("<I", length) + wav[44:])
    source = AudioSource.from_wav_scp(f"cat '{path}' | ")
    assert duration(source) == 2
    np.testing.assert_allclose(read(source), tone(16000)[8000:24000], atol=1e-4)


@pytest.mark.needs_more
@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.parametrize("container", ["wav", "flac"])
def test_ffmpeg_pipes(save, container):
    source = AudioSource.from_wav_scp(f"ffmpeg -i '{save(tone(16000)).location}' -f {container} - |")
    assert duration(source) == 2


def test_a_plain_path_is_never_run(tmp_path):
    with pytest.raises(InputError, match="cannot open"):
        duration(AudioSource(f"touch {tmp_path}/ran |"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [("(echo broken >&2; exit 3) | cat |", r"status 3 \(broken\)"), ("true |", "empty"), ("echo hi |", "not audio")],
)
def test_failing_pipes(command, message):
    with pytest.raises(InputError, match=message):
        duration(AudioSource.from_wav_scp(command))


def test_damaged_samples(save):
    with pytest.raises(InputError, match="NaN"):
        read(save(np.full(32000, np.nan), subtype="FLOAT"))
    source = save(tone(16000), name="cut.flac")
    Path(source.location).write_bytes(Path(source.location).read_bytes()[:3000])
    with pytest.raises(InputError, match="damaged"):
        read(source)


def test_shorten_needs_a_converter(save, tmp_path, monkeypatch):
    sphere, converter = tmp_path / "chan0.sph", tmp_path / "sph2pipe"
    sphere.write_bytes(b"NIST_1A\n   1024\nsample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n")
    converter.write_text(f"#!/bin/sh\n{shutil.which('cat')} '{save(tone(16000)).location}'\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="ffmpeg or sph2pipe"):
        duration(AudioSource(str(sphere)))
    converter.chmod(0o755)
    assert duration(AudioSource(str(sphere))) == 2
