import numpy as np
import pytest
from helpers import conversation, spoken

from prosodic.core.errors import InputError
from prosodic.core.files import atomic_open, read_json, read_text
from prosodic.core.matching import keep_words
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import Transcript
from prosodic.languages.tokens import normalise


@pytest.mark.parametrize("seed", range(5))
def test_neighbours_stay_inside_their_stream(seed):
    words = conversation(seed)
    words = words.take(np.argsort(words.start, kind="stable"))
    for offset in (-2, -1, 1, 3):
        for rows in words.streams.values():
            expected = [rows[i + offset] if 0 <= i + offset < len(rows) else -1 for i in range(len(rows))]
            assert words.neighbour(offset)[rows].tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_spoken_order_forgets_how_speakers_were_interleaved(seed):
    words = conversation(seed)
    by_sentence = words.take(np.concatenate(words.labelled_sentences()))
    first, second = (t.take(t.spoken_order()) for t in (words, by_sentence))
    assert list(zip(first.speaker, first.start, strict=True)) == list(zip(second.speaker, second.start, strict=True))


def test_one_untimed_word_does_not_make_row_order_the_clock():
    words = conversation(0, words=300)
    words.start[5] = words.end[5] = np.nan
    assert words.clock()[5] == words.start[4]


def test_estimated_times_fill_the_span():
    words = Transcript.of(["a", "b", "c", "d"], [0, None, None, 5], [None, None, 3, 6]).with_estimated_times()
    assert (words.start.tolist(), words.end.tolist()) == ([0, 1, 2, 5], [1, 2, 3, 6])


@pytest.mark.parametrize("mark", ["", ".", "?", "!", ",", "…", "—", '."', ";", "--"])
@pytest.mark.parametrize("word", ["so", "don't", "3.5", "u.s", "été", "<unk>", "[noise]", "%hesitation"])
def test_models_see_neither_case_nor_punctuation(word, mark):
    if word[0] in "<[%" and mark in ("…", '."', ";", "--"):
        mark = "."
    assert normalise(word.upper() + mark) == normalise(word)


def test_written_text_becomes_labels():
    words = label_written(Transcript.of(["Dr.", "Who", "paid", "3.5", "million,", '"really?"', "NASA", "said", "so."]))
    assert " ".join(words.word) == "dr who paid 3.5 million really nasa said so"
    assert "".join(words.labels["sentence"]) == "000001001"
    assert words.labels["punctuation"][4:6].tolist() == ["comma", "question"]
    assert words.labels["case"][[0, 1, 6]].tolist() == ["_", "capital", "upper"]


def test_a_dropped_word_hands_its_boundary_back():
    words = spoken("we go [noise]|1 fine|0")
    assert keep_words(words, words.tokens != "").labels["sentence"].tolist() == ["0", "1", "1"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out").write_text("old")
    with pytest.raises(OSError), atomic_open(path) as file:
        file.write("half")
        raise OSError("disk full")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out", "old")]


def test_limits_refuse_quickly(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(3 << 30)
    with pytest.raises(InputError, match="limit of 2 GiB"):
        read_text(tmp_path / "huge")
    (tmp_path / "deep").write_text("[" * 100_000)
    with pytest.raises(InputError, match="nested too deeply"):
        read_json(tmp_path / "deep")
