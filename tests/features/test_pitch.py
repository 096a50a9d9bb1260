import numpy as np
import pytest

from prosodic.core.dataset import Table
from prosodic.features.energy import ENERGY_NAMES, energy_features
from prosodic.features.pitch import PITCH_NAMES, pitch_features, pitch_range
from prosodic.features.regions import Regions
from prosodic.speech.frames import FRAME_NAMES

START = np.arange(8) * 0.5
END = START + 0.4
BOTH = pytest.mark.parametrize(("compute", "names"), [(pitch_features, PITCH_NAMES), (energy_features, ENERGY_NAMES)])


def random_frames(seed=0):
    random = np.random.default_rng(seed)
    values = random.uniform(80, 300, (400, len(FRAME_NAMES))).astype(np.float32)
    values[random.random(400) < 0.3, :4] = np.nan
    values[:, FRAME_NAMES.index("baseline")] = 80
    return Table(FRAME_NAMES, values)


def test_region_statistics_match_numpy():
    track, first = random_frames()["f0"], np.arange(0, 360, 7)
    found = Regions(first, first + 30).measure(track)
    for region, offset in enumerate(first):
        times = np.flatnonzero(~np.isnan(track[offset : offset + 30]))
        x = track[offset + times].astype(float)
        slope, peak = np.polyfit(times / 100, x, 1)[0], (times[x.argmax()] + 0.5) / 30
        expected = x.min(), x.max(), x.mean(), x[0], x[-1], slope, peak
        assert [column[region] for column in found] == pytest.approx(expected, rel=1e-4)


def test_a_fall_and_a_reset():
    f0 = np.concatenate([np.geomspace(200, 100, 26), np.full(24, np.nan), np.full(40, 200)])
    slope = np.repeat([-48, np.nan, 0], [26, 24, 40])
    frames = Table(FRAME_NAMES, np.column_stack([f0, f0, f0, slope, np.full(90, 100), np.ones(90)]).astype(np.float32))
    features = pitch_features(START[:2], END[:2], frames)
    expected = {
        "word_max.raw_hz": 200,
        "word_mean.stylised_over_baseline": 6,
        "word_range.raw": 12,
        "word_slope.stylised": -48,
        "across_edges.raw": 12,
        "across_edges.stylised_hz": 100,
        "across_pieces.slope": 48,
        "word_voiced.share": 0.65,
        "last_voiced_length.seconds": 0.26,
        "word_unvoiced_tail.seconds": 0.14,
    }
    assert {name: features[f"pitch.{name}"][0] for name in expected} == pytest.approx(expected, abs=0.01)
    assert np.isnan(features["pitch.across_edges.raw"][1]) and np.isnan(features["pitch.previous_mean.raw_hz"][0])


def test_only_hertz_depends_on_the_speakers_register():
    frames = random_frames()
    higher = Table(FRAME_NAMES, frames.values * np.float32([2, 2, 2, 1, 2, 1]))
    low, high = (pitch_features(START, END, table) for table in (frames, higher))
    for name in PITCH_NAMES:
        np.testing.assert_allclose(high[name], low[name] * (2 if name.endswith("hz") else 1), atol=2e-3, err_msg=name)


def test_a_speakers_range_spans_their_recordings():
    low, high = (Table(FRAME_NAMES, np.full((400, 6), hz, dtype=np.float32)) for hz in (100, 200))
    whole = pitch_range([(START, END, low), (START, END, high)])
    assert whole == pytest.approx([12 * np.log2(100) + 6, 6], abs=1e-3)
    levels = [pitch_features(START, END, frames, whole)["pitch.word_mean.speaker_z"][0] for frames in (low, high)]
    assert levels == pytest.approx([-1, 1], abs=1e-3) and pitch_range([]) == []


@BOTH
def test_exactly_the_families_named_so_look_ahead(compute, names):
    frames = random_frames()
    changed = frames.values.copy()
    changed[200:240], changed[350:390] = frames.values[350:390], frames.values[200:240]  # same speaker statistics
    changed[190:200, :4] = 123
    before, after = compute(START, END, frames), compute(START, END, Table(FRAME_NAMES, changed))
    moved = {name for name in names if not np.isclose(before[name][3], after[name][3], rtol=1e-5, equal_nan=True)}
    assert moved == {name for name in names if "next" in name.split(".")[1] or "across" in name.split(".")[1]}


@BOTH
@pytest.mark.parametrize("rows", [0, 400])
def test_awkward_times(compute, names, rows):
    frames = Table(FRAME_NAMES, random_frames().values[:rows])
    start, end = np.array([[np.nan, 9, 1, 2, -1, 0.2, 3.9], [np.nan, 10, 1, 1.5, 0.5, 0.4, 7]])
    features = compute(start, end, frames)
    assert tuple(features) == names and len(set(names)) == len(names)
    for name, values in features.items():
        assert values.dtype == np.float32 and values.shape == (7,) and not np.isinf(values).any()
        if ".word_" in name:
            assert np.isnan(values[:4]).all(), name
    assert all(len(values) == 0 for values in compute(start[:0], end[:0], frames).values())
