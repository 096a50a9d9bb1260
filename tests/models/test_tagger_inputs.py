import numpy as np

from prosodic.core.transcript import Transcript
from prosodic.tagger.inputs import copy_columns


def test_copies_are_found_within_a_speaker():
    words = Transcript.of(["we", "got", "uh", "we've", "got", "got"], speaker=list("aaaaab"))
    ahead, behind = np.split(np.array(copy_columns(words, 3)), 2)
    assert not ahead[:2].any() and not behind[:2].any()
    assert ahead[2:].tolist() == [[0.5, 1, 0, 0, 0, 0], [0.5, 0, 0, 0, 0, 0], [0, 0.5, 0, 0, 0, 0]]
    assert behind[2:].tolist() == [[0, 0, 0, 0.5, 1, 0], [0, 0, 0, 0.5, 0, 0], [0, 0, 0, 0, 0.5, 0]]
