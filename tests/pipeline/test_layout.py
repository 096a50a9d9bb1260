"""Subtitles and text for reading, and what each output format holds when it is read again."""

import itertools
import json
import re

import numpy as np
import pytest
from helpers import TALK, segmenter, spoken

from prosodic import InputError, Transcript, score
from prosodic.formats.cues import parse_cues
from prosodic.pipeline import layout
from prosodic.pipeline.options import Options

LONG = (
    "when the committee met in the spring to talk about the future of the harbour nobody expected that the plan from "
    "the engineers in london would be thrown out by a margin of one vote|.9 "
)
NAMES = ["Mia Jong", "raj", "7"]


def talk(seed, speakers=2):
    """Turns of real sentences at random speeds, some of them overlapping."""
    rng, parts, clock = np.random.default_rng(seed), [], 0.5
    pool = [*re.findall(r".*?\|\S+ ?", TALK), LONG, "yeah|0", "okay|0", "no it is not|0"]
    ends = dict.fromkeys(NAMES, 0.0)
    for _ in range(14):
        name, words, pace = rng.choice(NAMES[:speakers]), spoken(rng.choice(pool)), rng.uniform(0.8, 2)
        start = max(clock + rng.choice([-0.6, 0.2, 0.5, 3]), ends[name] + 0.4)
        parts.append(
            Transcript.of(
                words.word,
                (start + pace * words.start).round(2),
                (start + pace * words.end).round(2),
                str(name),
                "call",
            )
        )
        clock = ends[name] = parts[-1].end[-1]
    return Transcript.concatenate(parts)


def cues(result, kind="srt"):
    found = parse_cues(result.format(kind), "")
    return [cue._replace(lines=[re.sub("<v [^>]*>", "", line) for line in cue.lines]) for cue in found]


@pytest.mark.parametrize("kind", ["srt", "vtt"])
@pytest.mark.parametrize("seed", range(8))
def test_cues_keep_to_the_limits(seed, kind):
    limits = {} if seed % 2 else {"max_lines": 1 + seed // 2 % 3, "max_line_length": 28, "max_cue_seconds": 4}
    options, result = Options(**limits), segmenter(**limits).segment(talk(seed, 1 + seed % 3))
    found = cues(result, kind)
    assert max(len(cue.lines) for cue in found) <= options.max_lines
    assert max(len(line) for cue in found for line in cue.lines) <= options.max_line_length
    assert all(0 < cue.end - cue.start <= options.max_cue_seconds + 1e-6 for cue in found)
    assert all(first.end <= second.start for first, second in itertools.pairwise(found))
    assert limits or sum(cue.end - cue.start < 5 / 6 for cue in found) <= 1


def test_breaks_strand_no_article_and_split_no_name():
    text = "We sent the first draft of the plan to Maria Elena Santos at the New York office"
    text += " of the firm on the last day of the month."
    for length in range(24, 43, 3):
        found = cues(segmenter(max_line_length=length).segment(spoken(text)))
        lasts = {line.split()[-1] for cue in found for line in cue.lines}
        assert lasts.isdisjoint({"the", "of", "to", "at", "on", "Maria", "Elena", "New"}), found


@pytest.mark.parametrize("seed", range(6))
def test_the_breaks_are_the_cheapest_of_all(seed):
    """Against every way of cutting nine words into cues of one or two lines."""
    rng, count = np.random.default_rng(seed), 9
    widths, start, (cue_cost, line_cost) = rng.integers(2, 9, count), np.arange(count) * 2.0, 4 * rng.random((2, count))
    none = np.zeros(count)
    columns = np.array([widths, none + 1, none, start, start + 1, none, none, cue_cost, line_cost, none])

    def cost(edges):
        lengths = [widths[first:stop].sum() + stop - first - 1 for first, stop in itertools.pairwise(edges)]
        if max(lengths) > 20 or 2 * (edges[-1] - edges[0]) - 1 > 9:
            return np.inf
        two = (
            0.25 + line_cost[edges[1] - 1] + sum(0.8 * (length / 20) ** 2 for length in lengths)
            if len(lengths) > 1
            else 0
        )
        return 1 + cue_cost[edges[-1] - 1] + two + max(1 - (sum(lengths) + len(lengths) - 1) / 12, 0)

    def cheapest(first):
        ways = [
            [first, *inner, stop]
            for stop in range(first + 1, count + 1)
            for inner in [[], *([k] for k in range(first + 1, stop))]
        ]
        return min((cost(way) + cheapest(way[-1]) for way in ways if cost(way) < np.inf), default=0)

    chosen = layout._best_edges(columns, Options(max_line_length=20, max_cue_seconds=9, max_reading_speed=99), False)
    assert sum(map(cost, chosen)) == pytest.approx(cheapest(0))


def test_compiled_and_plain_layout_agree(monkeypatch):
    result, found = segmenter().segment(talk(0)), []
    for limit in (0, 10**9):
        monkeypatch.setattr(layout, "_WORTH_COMPILING", limit)
        monkeypatch.setattr(layout, "_FEW_RECORDINGS", limit)
        found.append(result.format("srt"))
    assert found[0] == found[1]


def test_a_cue_a_sentence_is_still_there():
    result = segmenter(cues="sentences").segment(spoken(LONG + TALK))
    assert [(cue.start, cue.end, *cue.lines) for cue in cues(result)] == [
        (s.start, s.end, s.text) for s in result.sentences
    ]


def by_speaker(result):
    said = {}
    for sentence in result.sentences:
        said.setdefault((sentence.speaker or "").removeprefix("call-").replace("_", " "), []).append(sentence.text)
    return said if len(said) > 1 else list(said.values())


@pytest.mark.parametrize("kind", ["text", "markdown", "json", "ctm", "srt", "vtt", "textgrid", "kaldi"])
@pytest.mark.parametrize("seed", range(6))
def test_every_format_reads_back_with_its_words_sentences_and_speakers(seed, kind, tmp_path):
    result, path = segmenter().segment(talk(seed, 1 + seed % 3)), tmp_path / f"call.{kind}"
    result.save(path, kind)
    result.save(tmp_path / "reference.json")
    assert by_speaker(segmenter(punctuation="auto" if kind == "json" else "keep").segment(path)) == by_speaker(result)
    if kind in ("json", "textgrid") or seed % 3 == 0:
        figures = score(tmp_path / "reference.json", path)
        assert (figures["f1"], figures["marks_f1"], figures["wer"]) == (100, 100, 0)


@pytest.mark.parametrize("options", [{}, {"paragraphs": True}, {"clean": True}])
@pytest.mark.parametrize("kind", ["text", "json", "srt", "vtt"])
@pytest.mark.parametrize("seed", range(4))
def test_a_second_pass_changes_nothing(seed, kind, options, tmp_path):
    path = tmp_path / f"call.{kind}"
    segmenter(**options).segment(talk(seed, 1 + seed % 3)).save(path)
    assert segmenter(**options).segment(path).format(kind) == path.read_text()


def test_paragraphs_are_neither_tiny_nor_huge():
    paragraphs = segmenter(paragraphs=True).segment(spoken(f"{TALK} {LONG}" * 12)).format().split("\n\n")
    assert len(paragraphs) > 3 and all(30 <= len(paragraph.split()) <= 190 for paragraph in paragraphs)


def test_markdown_has_speakers_and_times_and_words_stay_words():
    words = Transcript.of(
        ["See", "[this](x)", "<b>.", "*Fine*."], [61, 62, 63, 3700], [62, 63, 64, 3701], ["A_", "A_", "A_", "B"]
    )
    text = segmenter(punctuation="keep").segment(words).format("markdown")
    assert text == "**A\\_:** [1:01] See \\[this\\](x) \\<b\\>.\n\n**B:** [1:01:40] \\*Fine\\*.\n"


def test_chapters_have_titles_in_three_forms():
    first = "the garden fence is broken|.6 we need a hedge along the lawn|.6 and the gate is rusty|.6 " * 60
    second = "the server lost its backup|.6 our network needs a new password|.6 the laptop is slow|.6 " * 60
    words = spoken(first + "good|6 okay so|1 let's talk about the next item on the agenda|2 " + second)
    result = segmenter(topics=True).segment(words)
    paragraphs, chapters = result.format().split("\n\n"), json.loads(result.format("podcast-chapters"))["chapters"]
    assert len(paragraphs) == len(chapters) == result.format("chapters").count("-->") == 2
    assert "server" not in paragraphs[0] and "garden" not in paragraphs[1]
    assert "garden fence" in chapters[0]["title"].lower() and "garden" not in chapters[1]["title"].lower()
    assert result.format("youtube-chapters").startswith(f"0:00 {chapters[0]['title']}\n")
    with pytest.raises(InputError, match="needs topics"):
        segmenter().segment(words).format("chapters")


def test_a_narrators_stories_are_topics():
    stories = [
        "the city council has approved a new bridge over the river it will carry trams and bicycles and should open in "
        "three years the mayor says that the old bridge can no longer be repaired and that traffic in the centre will "
        "fall by a third once the trams are running on the bridge",
        "in other news a bakery has won the national prize for bread its owner bakes every loaf in a wood oven with "
        "flour from a mill nearby and says that the secret of good bread is a slow dough that rests overnight before "
        "the oven is lit so the bakery now sells out of bread by noon",
    ]
    words = " ".join(story for story in stories for _ in range(2)).replace("noon in other news", "noon")
    found = segmenter(model="default", topics=True).segment({"text": words}).sentences
    topics = [{s.topic for s in found if subject in s.text} for subject in ("bridge", "bread")]
    assert max(topics[0]) < min(topics[1])
