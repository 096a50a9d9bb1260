"""Live use."""

import json
import signal
import subprocess
import sys

import golden
import numpy as np
import pytest
import soundfile
from helpers import conversation, prosodic, segmenter, spoken

from prosodic import InputError
from prosodic.formats.cues import parse_cues

WORDS = spoken()
COMMAND = [sys.executable, "-m", "prosodic", "stream", "--model", "fast"]


def lines_of(words):
    """Words in order of their starts, with a time line every tenth of a second of silence."""
    lines, clock = [], 0.0
    for row in np.argsort(words.start, kind="stable"):
        lines += [{"time": round(time, 3)} for time in np.arange(clock + 0.1, words.start[row] - 1e-6, 0.1)]
        lines.append(
            {"word": words.word[row], "start": words.start[row], "end": words.end[row], "speaker": words.speaker[row]}
        )
        clock = max(clock, words.end[row])
    return lines


def feed(stream, lines):
    return [event for line in lines for event in (stream.advance(**line) if "time" in line else stream.push(**line))]


def as_text(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def sentences(events):
    return [event for event in events if event.event == "sentence"]


@pytest.mark.parametrize("model", ["fast", "default"])
def test_clear_speech_gives_the_offline_sentences_soon(model):
    stream = segmenter(model=model).stream()
    found = sentences(feed(stream, lines_of(WORDS)) + stream.close())
    assert [(s.text, s.start, s.end) for s in found] == [s[:3] for s in segmenter(model=model).segment(WORDS).sentences]
    assert all(0 <= sentence.at - sentence.end < 1.6 for sentence in found)


@pytest.mark.parametrize("seed", range(4))
def test_nothing_comes_from_the_future_and_each_word_is_sent_once(seed):
    words, rng = conversation(seed, words=60), np.random.default_rng(seed)
    lines, stream = lines_of(words), segmenter().stream()
    whole = feed(stream, lines) + stream.close()
    assert sum(event.event == "pause" for event in whole) == sum("time" in line for line in lines)
    for (_, speaker), rows in words.streams.items():
        own = [event for event in sentences(whole) if event.speaker == speaker]
        assert [word.strip(".,?—") for event in own for word in event.text.lower().split()] == words.word[rows].tolist()
        assert sum(event.words for event in own) == len(rows)
    other, early = segmenter().stream(), []
    for line in lines[: rng.integers(10, len(lines))]:
        early += feed(other, [line])
        other.provisional()  # looking changes nothing
    assert early == whole[: len(early)]


def test_the_probability_rises_with_the_silence_and_heeds_the_words():
    def curve(text):
        stream, words = segmenter().stream(), spoken(text)
        feed(stream, lines_of(words))
        return [stream.advance(words.end[-1] + silence)[0].probability for silence in np.arange(0.1, 5, 0.1)]

    finished, unfinished = curve("thank you very much|0"), curve("i would like to thank the")
    assert finished == sorted(finished) and unfinished == sorted(unfinished) and unfinished[-1] > unfinished[0]
    assert finished[2] > 0.8 and unfinished[2] < 0.4


def test_provisional_text_has_no_closing_mark():
    stream = segmenter().stream()
    feed(stream, lines_of(spoken("did you see the")))
    assert (stream.provisional(), stream.provisional("nobody")) == ("Did you see the", "")


def test_endless_speech_is_cut_and_memory_stays_flat():
    stream, events = segmenter().stream(), []
    for number in range(400):
        events += stream.push(["of", "the"][number % 2], number / 4, (number + 1) / 4)
    assert len(events) >= 3 and max(event.words for event in events) <= 120 and len(stream._speakers[""].words) <= 140


def test_audio_is_heard_however_it_is_chunked(tmp_path):
    words = spoken("you are leaving tomorrow|0")
    samples, rate = soundfile.read(
        golden.buzz(tmp_path / "a.wav", words.start, words.end, [(130, 130)] * 3 + [(120, 240)])
    )

    def heard(chunks):
        stream = segmenter().stream()
        for chunk in np.array_split(samples, chunks) if chunks else ():
            stream.push_audio(chunk, rate)
        return feed(stream, [*lines_of(words), {"time": words.end[-1] + 0.1}]) + stream.close()

    assert heard(1) == heard(37) and (heard(0)[-1].text[-1], heard(1)[-1].text[-1]) == (".", "?")
    with pytest.raises(InputError, match="one channel"):
        segmenter().stream().push_audio(np.zeros((9, 2)), rate)


def test_the_command_goes_on_past_bad_lines():
    text = as_text(lines_of(WORDS)).splitlines(keepends=True)
    text[2:2] = [
        "nonsense\n",
        '{"word": 7}\n',
        '{"time": "soon"}\n',
        "[]\n",
        '{"word": "\\ud800"}\n',
        '{"said": "so"}\n',
    ]
    done, stream = prosodic(*COMMAND[3:], stdin="".join(text), check=False), segmenter().stream()
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        e._asdict() for e in feed(stream, lines_of(WORDS)) + stream.close()
    ]
    assert done.returncode == 1 and [line.split()[4] for line in done.stderr.splitlines()] == [
        f"{n}:" for n in range(3, 9)
    ]


def test_vosk_and_sherpa_onnx_are_read_as_they_print():
    timed = [
        {"word": word, "start": start, "end": end}
        for word, start, end in zip(WORDS.word, WORDS.start, WORDS.end, strict=True)
    ]
    vosk = [{"partial": "thanks four"}, {"result": timed[:4], "text": "thanks for coming in"}, {"text": ""}]
    pieces = {
        "tokens": [" THAN", "KS", " FOR", " COMING", " IN"],
        "timestamps": [0, 0.1, 0.3, 0.48, 0.78],
        "start_time": 0,
    }
    sherpa = [pieces | {"is_final": False}, pieces | {"is_final": True}]
    for text in ("".join(json.dumps(message, indent=2) + "\n" for message in vosk), as_text(sherpa)):
        assert [json.loads(line)["text"] for line in prosodic(*COMMAND[3:], stdin=text).stdout.splitlines()] == [
            "Thanks for coming in."
        ]


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_live_subtitles_are_one_valid_file(kind):
    words = conversation(1, words=60)
    text = prosodic(*COMMAND[3:], "--format", kind, stdin=as_text(lines_of(words))).stdout
    cues = parse_cues(text, "")
    assert text.count("WEBVTT") == (kind == "vtt") and (kind == "vtt" or f"\n{len(cues)}\n" in text)
    assert all(first.end <= second.start for first, second in zip(cues, cues[1:], strict=False))
    assert (
        sum(line.count("cable") + line.count("Cable") for cue in cues for line in cue.lines)
        == (words.word == "cable").sum()
    )


def test_ctrl_c_sends_what_is_open_and_a_closed_pipe_ends_quietly():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    opening = as_text([{"word": "hello", "start": 0, "end": 0.3}, {"time": 0.3}])
    with subprocess.Popen(COMMAND, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes) as process:
        print(opening, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["event"] == "pause"
        process.send_signal(signal.SIGINT)
        assert (json.loads(process.stdout.readline())["text"], process.wait(), process.stderr.read()) == (
            "Hello.",
            130,
            "",
        )
    with subprocess.Popen(COMMAND, **pipes) as process:
        process.stdout.close()
        process.stdin.write(opening)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)
