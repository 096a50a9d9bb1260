"""TextGrids against Praat itself."""

import random

import parselmouth
import pytest
from parselmouth.praat import call

from prosodic.core.errors import InputError
from prosodic.formats.spans import Span
from prosodic.formats.transcripts.textgrid import format_textgrid, parse_textgrid, read_alignment

AWKWARD = ["café", '"so"', "item", "[1]", "intervals", "[", "!", "12", "-3.5", "xmin", "=", '"IntervalTier"', "語"]


def spans(seed):
    rng = random.Random(seed)
    return [Span(" ".join(rng.choices(AWKWARD, k=3)), i + rng.choice([0, 0.25]), i + 1.0) for i in range(30)]


@pytest.mark.parametrize("form", ["Save as text file", "Save as short text file"])
@pytest.mark.parametrize("seed", range(3))
def test_praat_reads_ours_and_we_read_what_it_saves(tmp_path, seed, form):
    given, path = spans(seed), tmp_path / "a.TextGrid"
    path.write_text("".join(format_textgrid({"ann - words": given, "bob - words": [], "notes": given[:2]})))
    grid = parselmouth.read(str(path))
    for span in given:
        assert (
            call(grid, "Get label of interval", 1, call(grid, "Get interval at time", 1, span.end - 0.1)) == span.text
        )
    call(grid, "Insert point tier", 1, "tones")
    call(grid, "Insert point", 1, 0.00001, "H*")
    call(grid, form, str(path))
    words = read_alignment(path)[0]
    assert " ".join(words.word) == " ".join(span.text for span in given)
    assert words.start[::3].tolist() == [span.start for span in given]
    assert set(words.speaker) == {"ann"}


def test_no_cut_loses_words_silently():
    whole = "".join(format_textgrid({"words": spans(0)[:3]})).rstrip()
    for length in (at for at, character in enumerate(whole) if character in " \n"):
        with pytest.raises(InputError, match="not a readable TextGrid"):
            parse_textgrid(whole[:length], "a", "a")


def test_a_slightly_negative_time_is_clipped():
    text = "".join(format_textgrid({"words": [Span("so", 0.1, 0.2)]})).replace("xmin = 0.1", "xmin = -0.1")
    assert parse_textgrid(text, "a", "a")[0].start.tolist() == [0]


def test_tiers_that_share_a_name_are_all_read():
    text = "".join(format_textgrid({"words": [Span("a", 0, 1)], "other": [Span("b", 1, 2)]})).replace("other", "words")
    assert parse_textgrid(text, "a", "a")[0].word.tolist() == ["a", "b"]
