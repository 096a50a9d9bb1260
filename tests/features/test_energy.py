import numpy as np
import pytest

from prosodic.core.dataset import Table
from prosodic.features.energy import ENERGY_NAMES, energy_features

START, END = np.array([0, 0.5]), np.array([0.4, 0.9])


def features(rms, f0=100.0):
    return energy_features(START, END, Table(("rms", "f0"), np.column_stack(np.broadcast_arrays(rms, f0)).astype("f4")))


def test_a_quiet_word_then_a_loud_one():
    found = features(np.repeat([0.001, 0.01, 5, 0.1], [20, 20, 10, 40]), np.repeat([np.nan, 100], [20, 70]))
    expected = {"word_min.raw": -60, "word_mean.normalised": -15, "across_mean.all": 30, "across_mean.voiced": 20}
    assert {name: found[f"energy.{name}"][0] for name in expected} == pytest.approx(expected, abs=1e-3)


def test_only_raw_depends_on_gain():
    rms = np.random.default_rng(0).uniform(-0.1, 1, 90).clip(0)
    loud, quiet = features(rms), features(rms / 100)
    for name in ENERGY_NAMES:
        np.testing.assert_allclose(loud[name] - 40 * name.endswith(".raw"), quiet[name], atol=1e-2, err_msg=name)


@pytest.mark.parametrize("rms", [0, np.nan])
def test_no_signal_is_undefined(rms):
    assert np.isnan(list(features(np.full(90, rms)).values())).all()
