import itertools
import subprocess
import sys

import numpy as np
import pytest

from prosodic.core.errors import InputError
from prosodic.speech.frames import FRAME_NAMES, FrameSettings, compute_frames, frames_from_kaldi_pitch
from prosodic.speech.octaves import OctaveModel, f0_histogram
from prosodic.speech.stylise import MIN_PIECE, stylise


def voice(f0):
    """A synthetic vowel at 16 kHz that follows one F0 value a frame."""
    phase = 2 * np.pi * np.cumsum(np.interp(np.arange(len(f0) * 160) / 160, np.arange(len(f0)), f0)) / 16000
    return 0.2 * sum(np.sin(k * phase) / k for k in range(1, 9))


@pytest.mark.parametrize("method", ["rapt", "swipe"])
@pytest.mark.parametrize("gain", [1e-4, 1, 1000])
@pytest.mark.parametrize(("first", "last"), [(70, 70), (220, 220), (400, 400), (90, 360), (300, 150)])
def test_tones_and_glides(save, method, gain, first, last):
    f0 = np.geomspace(first, last, 101)[:100]
    frames = compute_frames(save(gain * voice(f0), subtype="FLOAT"), settings=FrameSettings(method))
    for column in ("f0_raw", "f0", "f0_stylised"):
        np.testing.assert_allclose(frames[column][5:-5], f0[5:-5], rtol=0.03)
    assert np.median(frames["slope"][5:-5]) == pytest.approx(12 * np.log2(last / first), abs=0.5)
    assert frames["rms"][5:-5].mean() == pytest.approx(gain * voice(f0).std(), rel=0.03)


@pytest.mark.parametrize(("factor", "length", "is_error"), [(0.5, 15, True), (0.5, 80, False), (2, 80, False)])
def test_only_brief_octave_jumps_are_corrected(save, factor, length, is_error):
    f0 = np.repeat([160, 160 * factor, 160], [100, length, 100])
    frames, inside = compute_frames(save(voice(f0))), slice(104, 96 + length)
    np.testing.assert_allclose(frames["f0_raw"][inside], 160 * factor, rtol=0.03)
    np.testing.assert_allclose(frames["f0"][inside], 160 if is_error else 160 * factor, rtol=0.03)


def test_doubling_is_corrected_but_an_isolated_excursion_is_not():
    f0 = np.repeat([150, 300, 150, 75, 150, np.nan, 300, np.nan, 150], [90, 12, 90, 1, 90, 20, 12, 20, 90])
    expected = np.repeat([150, np.nan, 300, np.nan, 150], [283, 20, 12, 20, 90])
    np.testing.assert_array_equal(OctaveModel.fit(f0_histogram(f0)).correct(f0), expected)


def test_no_seam_between_blocks(save):
    f0 = 150 + 30 * np.sin(np.arange(6200) / 40)
    np.testing.assert_allclose(compute_frames(save(voice(f0)))["f0"][5:-5], f0[5:-5], rtol=0.02)


def test_spans_choose_the_speaker(save):
    source = save(voice(np.repeat([110, 290], [200, 400])))
    frames = compute_frames(source, np.array([[0.2, 1.9], [np.nan, np.nan], [0.5, 0.6]]))
    assert 95 < frames["baseline"][0] < 110
    assert not np.isnan(frames["rms"][:240]).any() and np.isnan(frames["rms"][240:]).all()
    with pytest.raises(InputError, match="lasts 6.0 s"):
        compute_frames(source, np.array([[8.0, 9.0]]))


@pytest.mark.parametrize("method", ["rapt", "swipe"])
def test_short_odd_and_silent_input_leaves_no_trace(save, speech, method):
    settings = FrameSettings(method)
    before = compute_frames(save(speech), settings=settings)
    for samples in (0, 1, 161, 4001):
        for signal in (speech[16000 : 16000 + samples], np.zeros(samples)):
            frames = compute_frames(save(signal), settings=settings)
            assert frames.values.shape == (-(-samples // 160), len(FRAME_NAMES))
        assert np.isnan(frames["f0"]).all()
    np.testing.assert_array_equal(compute_frames(save(speech), settings=settings).values, before.values)


@pytest.mark.parametrize("limits", [(60, 450), (30, 1000), (75, 300), (190, 1000)])
def test_swipe_reads_no_stray_memory(save, speech, limits):
    source, settings = save(speech[:16000]), FrameSettings("swipe", *limits)
    contours = []
    for filler in (np.nan, 1e30, 4001.0):
        [np.full(size, filler) for size in range(130, 3000, 7)]  # left behind in the heap
        contours.append(compute_frames(source, settings=settings)["f0_raw"])
        np.testing.assert_array_equal(contours[-1], contours[0])


def test_agrees_with_praat(save, speech):
    pitch = pytest.importorskip("parselmouth").Sound(speech, 16000).to_pitch_ac(0.01, 60, pitch_ceiling=450)
    praat = pitch.selected_array["frequency"]
    ours = compute_frames(save(speech))["f0"][np.rint(pitch.xs() * 100).astype(int)]
    both = (praat > 0) & (ours > 0)
    assert both.sum() > 150 and np.mean(abs(ours[both] / praat[both] - 1) < 0.2) >= 0.97


def test_mixture_recovers_its_parameters():
    random = np.random.default_rng(0)
    f0 = 2 ** (random.normal(7.3, 0.2, 50000) + random.choice([0, -1, 1], 50000, p=[0.85, 0.1, 0.05]))
    model = OctaveModel.fit(f0_histogram(f0))
    assert [model.centre, model.spread, *model.weights] == pytest.approx([7.3, 0.2, 0.85, 0.1, 0.05], abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_stylisation_matches_exhaustive_search(seed):
    contour = np.random.default_rng(seed).normal(0, 1.5, 19).cumsum()

    def fit(edges):
        pieces = [np.arange(a, b) for a, b in itertools.pairwise(edges)]
        return np.concatenate([np.polyval(np.polyfit(x, contour[x], 1), x) for x in pieces])

    splits = [(0, *cuts, 19) for count in range(3) for cuts in itertools.combinations(range(1, 19), count)]
    allowed = [edges for edges in splits if min(np.diff(edges)) >= MIN_PIECE]
    best = min(allowed, key=lambda edges: ((fit(edges) - contour) ** 2).sum() + MIN_PIECE * len(edges))
    fitted, _ = stylise(np.array([7, np.nan, *contour]), 1.0)
    np.testing.assert_allclose(fitted, [7, np.nan, *fit(best)], atol=1e-9)


def test_kaldi_pitch():
    matrix = np.column_stack([np.repeat([0.9, 0.1], [90, 10]), np.repeat([200, 100, 200], [40, 6, 54])])
    frames = frames_from_kaldi_pitch(matrix)
    np.testing.assert_allclose(frames["f0_stylised"], [np.nan, *[200] * 90, *[np.nan] * 10], rtol=1e-4)
    assert np.isnan(frames["rms"]).all()
    with pytest.raises(InputError, match="two columns"):
        frames_from_kaldi_pitch(np.ones((5, 3)))


@pytest.mark.parametrize("options", [{"method": "yin"}, {"min_f0": 0}, {"max_f0": 70}, {"tolerance": np.nan}])
def test_bad_settings(options):
    with pytest.raises(InputError):
        FrameSettings(**options)


def test_runs_without_pkg_resources(save):
    script = """
import sys
class Absent:
    def find_spec(self, name, *_):
        if name == "pkg_resources":
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent())
from prosodic.speech.audio import AudioSource
from prosodic.speech.frames import compute_frames
print(round(compute_frames(AudioSource(sys.argv[1]))["f0"][25]), "pkg_resources" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script, save(voice([200] * 50)).location], text=True)
    assert printed.split() == ["200", "False"]
