import time

import numpy as np
import pytest

from prosodic.core.errors import InputError
from prosodic.models import store

ARRAYS = {"b": np.arange(6.0).reshape(2, 3), "a": np.array([], dtype=np.int32)}


def test_round_trip_gives_the_same_bytes_at_any_time(tmp_path, monkeypatch):
    store.save_arrays(tmp_path / "first", ARRAYS, {"z": 1, "names": ["é"]})
    arrays, meta = store.load_arrays(tmp_path / "first")
    assert meta == {"z": 1, "names": ["é"]}
    monkeypatch.setattr(time, "time", lambda: 2e9)
    store.save_arrays(tmp_path / "second", arrays, meta)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert (np.load(tmp_path / "second")["b"] == ARRAYS["b"]).all()


def test_truncated_files_are_refused(tmp_path):
    store.save_arrays(tmp_path / "model", ARRAYS, {})
    content = (tmp_path / "model").read_bytes()
    for length in range(0, len(content), 37):
        (tmp_path / "model").write_bytes(content[:length])
        with pytest.raises(InputError, match="damaged"):
            store.load_arrays(tmp_path / "model")


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "FORMAT_VERSION", store.FORMAT_VERSION + 1)
        store.save_arrays(tmp_path / "model", ARRAYS, {})
    with pytest.raises(InputError, match="newer"):
        store.load_arrays(tmp_path / "model")


def test_object_arrays_are_never_written(tmp_path):
    with pytest.raises(ValueError, match="pickle"):
        store.save_arrays(tmp_path / "model", {"a": np.array([{}])}, {})
    assert not list(tmp_path.iterdir())
