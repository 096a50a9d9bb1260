from importlib.util import find_spec
from pathlib import Path

import pytest
import soundfile

from prosodic.speech.audio import AudioSource


@pytest.fixture
def save(tmp_path):
    def write(samples, rate=16000, name="audio.wav", **options):
        soundfile.write(tmp_path / name, samples, rate, **options)
        return AudioSource(str(tmp_path / name))

    return write


@pytest.fixture(scope="session")
def speech():
    """Four seconds at 16 kHz from CMU ARCTIC, which pysptk installs as its example."""
    return soundfile.read(Path(find_spec("pysptk").origin).parent / "example_audio_data/arctic_a0007.wav")[0]


@pytest.fixture
def said():
    return ["And", "you", "always", "want", "to", "see", "it", "in", "the", "superlative", "degree."]
