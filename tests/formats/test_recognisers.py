"""The same four words in the shape that each recogniser gives them."""

import dataclasses
import json
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import segmenter

from prosodic.formats.recognisers.reader import read_json_text, read_objects

SAID = [("Hi", ",", 0.5, 0.75, 0), ("Ann", ".", 1.0, 1.25, 0), ("Well", "", 2.0, 2.25, 1), ("done", "!", 2.5, 3.0, 1)]
TEXT = "Hi, Ann. Well done!"


def each(make, who=(0, 1)):
    return [make(word, mark, start, end, speaker) for word, mark, start, end, speaker in SAID if speaker in who]


def flat(make, who=(0, 1)):
    return [item for items in each(make, who) for item in items if item]


def turns(make):
    return [make(0, "Hi, Ann.", 0.5, 1.25), make(1, "Well done!", 2.0, 3.0)]


def amazon(who=(0, 1)):
    def items(w, m, s, e, _):
        word = {"start_time": str(s), "end_time": str(e), "alternatives": [{"confidence": "0.9", "content": w}]}
        return word | {"type": "pronunciation"}, m and {"alternatives": [{"content": m}], "type": "punctuation"}

    return flat(items, who)


def google(who, **speaker):
    words = each(
        lambda w, m, s, e, k: {"startTime": f"{s}s", "endTime": f"{e}s", "word": w + m} | dict.fromkeys(speaker, k + 1),
        who,
    )
    return {"alternatives": [{"transcript": " ".join(word["word"] for word in words), "words": words}]}


def deepgram(who, **speaker):
    def word(w, m, s, e, k):
        return {"word": w.lower(), "start": s, "end": e, "punctuated_word": w + m} | dict.fromkeys(speaker, k)

    return {"alternatives": [{"transcript": "", "words": each(word, who)}, {"words": [{"word": "worse"}] * 9}]}


def whisper_words(who):
    return each(lambda w, m, s, e, _: {"word": f" {w}{m}", "start": s, "end": e, "probability": 0.9}, who)


def stamp(seconds):
    return f"00:00:{seconds:06.3f}".replace(".", ",")


def ms(seconds):
    return round(1000 * seconds)


WITH_SPEAKERS = {
    "amazon": {
        "results": {
            "transcripts": [{"transcript": TEXT}],
            "speaker_labels": {
                "speakers": 2,
                "segments": turns(
                    lambda k, _, s, e: {
                        "start_time": str(s),
                        "end_time": str(e),
                        "speaker_label": f"spk_{k}",
                        "items": [],
                    }
                ),
            },
            "items": amazon(),
        }
    },
    "amazon channels": {
        "results": {
            "channel_labels": {"channels": [{"channel_label": f"ch_{k}", "items": amazon([k])} for k in (0, 1)]},
            "items": amazon(),
        }
    },
    "google": {"results": [google([0]), google([1]), google([0, 1], speakerTag=True)]},
    "google channels": {"response": {"results": [google([k]) | {"channelTag": k + 1} for k in (0, 1)]}},
    "google batch": {
        "results": {"gs://bucket/call.wav": {"transcript": {"results": [google([0, 1], speakerLabel=True)]}}}
    },
    "deepgram": {"metadata": {"channels": 1}, "results": {"channels": [deepgram([0, 1], speaker=True)]}},
    "deepgram channels": {"results": {"channels": [deepgram([0]), deepgram([1])]}},
    "assemblyai": {
        "text": TEXT,
        "words": each(lambda w, m, s, e, k: {"text": w + m, "start": ms(s), "end": ms(e), "speaker": "AB"[k]}),
    },
    "azure": {
        "combinedRecognizedPhrases": [{"display": TEXT}],
        "recognizedPhrases": turns(
            lambda k, text, start, _: {
                "channel": 0,
                "speaker": k + 1,
                "offset": f"PT{start}S",
                "nBest": [
                    {
                        "display": text,
                        "words": each(
                            lambda w, _, s, e, __: {
                                "word": w.lower(),
                                "offsetInTicks": s * 1e7,
                                "durationInTicks": (e - s) * 1e7,
                            },
                            [k],
                        ),
                    }
                ],
            }
        ),
    },
    "azure fast": {
        "phrases": turns(
            lambda k, text, *_: {
                "speaker": k,
                "text": text,
                "words": each(
                    lambda w, m, s, e, _: {
                        "text": w + m,
                        "offsetMilliseconds": ms(s),
                        "durationMilliseconds": ms(e - s),
                    },
                    [k],
                ),
            }
        )
    },
    "speechmatics": {
        "results": flat(
            lambda w, m, s, e, k: (
                {"alternatives": [{"content": w, "speaker": f"S{k}"}], "start_time": s, "end_time": e, "type": "word"},
                m
                and {"alternatives": [{"content": m}], "attaches_to": "previous", "start_time": e, "end_time": e + 0.1},
            )
        )
    },
    "speechmatics 1": {
        "speakers": turns(lambda k, _, s, e: {"name": f"F{k}", "time": str(s), "duration": str(e - s)}),
        "words": flat(
            lambda w, m, s, e, _: [
                {"name": w, "time": str(s), "duration": str(e - s)},
                m and {"name": m, "time": str(e), "duration": "0"},
            ]
        ),
    },
    "rev": {
        "monologues": turns(
            lambda k, *_: {
                "speaker": k,
                "elements": flat(
                    lambda w, m, s, e, _: [
                        {"type": "text", "value": w, "ts": s, "end_ts": e},
                        {"type": "punct", "value": m + " "},
                    ],
                    [k],
                ),
            }
        )
    },
    "rev editor": {
        "text": "",
        "speakers": [{"id": 1, "name": "Bo"}],
        "monologues": turns(
            lambda k, *_: {
                "speaker_name": ["Bo", "Ann"][k],
                "elements": each(
                    lambda w, m, s, e, _: {
                        "type": "text",
                        "value": w + m,
                        "timestamp": stamp(s),
                        "end_timestamp": stamp(e),
                    },
                    [k],
                ),
            }
        ),
    },
    "ibm": {
        "results": [
            {"final": False, "alternatives": [{"transcript": "high", "timestamps": [["high", 0.5, 0.7]]}]},
            {"final": True, "alternatives": [{"timestamps": each(lambda w, m, s, e, _: [w + m, s, e])}]},
        ],
        "speaker_labels": each(lambda _, __, s, e, k: {"from": s, "to": e, "speaker": k, "final": False}),
    },
    "elevenlabs": {
        "language_code": "eng",
        "words": flat(
            lambda w, m, s, e, k: [
                {"text": w + m, "start": s, "end": e, "speaker_id": f"s{k}"},
                {"text": " ", "type": "spacing"},
            ]
        ),
    },
    "whisperx": {
        "segments": turns(lambda k, text, s, e: {"text": text, "speaker": f"S{k}", "words": whisper_words([k])}),
        "word_segments": whisper_words([0, 1]),
    },
    "hugging face": {
        "speakers": turns(lambda k, text, s, e: {"speaker": f"S{k}", "timestamp": [s, e], "text": text}),
        "chunks": each(lambda w, m, s, e, _: {"text": f" {w}{m}", "timestamp": [s, e]}),
    },
    "podcasting": {
        "segments": each(lambda w, m, s, e, k: {"speaker": "AB"[k], "startTime": s, "endTime": e, "body": w + m})
    },
}
WITHOUT = {
    "openai": {
        "text": TEXT,
        "segments": turns(lambda _, text, s, e: {"text": text, "start": s, "end": e}),
        "words": each(lambda w, _, s, e, __: {"word": w, "start": s, "end": e}),
    },
    "azure sdk": {
        "DisplayText": TEXT,
        "NBest": [
            {
                "Words": each(
                    lambda w, _, s, e, __: {"Word": w.lower(), "Offset": ms(s) * 10**4, "Duration": ms(e - s) * 10**4}
                )
            }
        ],
    },
    "whisper.cpp": {
        "result": {"language": "en"},
        "transcription": [
            {
                "text": TEXT,
                "tokens": [
                    {"text": "[_BEG_]"},
                    *each(lambda w, m, s, e, _: {"text": f" {w}{m}", "offsets": {"from": ms(s), "to": ms(e)}}),
                ],
            }
        ],
    },
    "nemo": {
        "audio_filepath": "/data/call.wav",
        "text": "the reference, which nobody recognised",
        "pred_text": TEXT,
        "word": each(lambda w, m, s, e, _: {"word": w + m, "start_offset": 7, "end_offset": 9, "start": s, "end": e}),
    },
    "sherpa-onnx": {
        "start_time": 0.5,
        "is_final": False,
        "tokens": ["▁H", "i,", "▁Ann.", "▁Well", "▁do", "ne!"],
        "timestamps": [0, 0.125, 0.5, 1.5, 2, 2.25],
        "durations": [0.125, 0.125, 0.25, 0.25, 0.25, 0.25],
    },
    "youtube list": each(lambda w, m, s, e, _: {"text": w + m, "start": s, "duration": e - s}),
}


@pytest.mark.parametrize("from_text", [True, False])
@pytest.mark.parametrize("name", WITH_SPEAKERS | WITHOUT)
def test_words_times_and_speakers(name, from_text):
    value = (WITH_SPEAKERS | WITHOUT)[name]
    words = read_json_text(json.dumps(value), "a", "call") if from_text else read_objects(value, "call")
    assert list(zip(words.word, words.start, words.end, strict=True)) == each(lambda w, m, s, e, _: (w + m, s, e))
    assert words.stream_codes.tolist() == ([0, 0, 1, 1] if name in WITH_SPEAKERS else [0] * 4)
    assert set(words.recording) == {"call"}


def test_confidence_and_language_come_through():
    result = segmenter().segment(WITH_SPEAKERS["amazon"] | {"language_code": "en-GB"})
    parsed = json.loads(result.format("json"))
    assert [word["confidence"] for word in parsed["words"]] == [0.9] * 4 and parsed["language"] == "en-GB"


def test_youtubes_times_count_from_each_caption():
    events = [
        {"tStartMs": 0, "id": 1},
        {"tStartMs": 1000, "dDurationMs": 4000, "segs": [{"utf8": "so"}, {"utf8": " we", "tOffsetMs": 400}]},
    ]
    words = read_objects({"events": [*events, {"tStartMs": 2000, "aAppend": 1, "segs": [{"utf8": "\n"}]}]}, "")
    assert (words.word.tolist(), words.start.tolist()) == (["so", "we"], [1, 1.4])


@pytest.mark.parametrize(
    "pieces",
    [[" It", " is", " 3", ".5", "%", " in", " U", ".S.", " shops"], ["It", "is", "3", "5", "in", "U", "S", "shops"]],
)
def test_pieces_become_the_words_of_the_text(pieces):
    timed = [{"word": piece, "start": place, "end": place + 1} for place, piece in enumerate(pieces)]
    words = read_objects({"text": "It is 3.5% in U.S. shops", "words": timed}, "")
    assert words.word.tolist() == ["It", "is", "3.5%", "in", "U.S.", "shops"]
    assert words.start[1:].tolist() == words.end[:-1].tolist() and words.end[-1] == len(pieces)


def test_a_number_in_the_text_spans_its_spoken_words():
    timed = [
        {"word": word, "start": place, "end": place + 1}
        for place, word in enumerate(["it", "was", "twenty", "five", "then"])
    ]
    words = read_objects({"display": "It was 25 then.", "words": timed}, "")
    assert (words.word[2], words.start[2], words.end[2], len(words)) == ("25", 2, 4, 4)


def test_an_untimed_word_takes_its_segments_edge():
    words = read_objects(
        {
            "segments": [
                {"start": 1, "end": 3, "words": [{"word": "7"}, {"word": "of", "start": 2, "end": 2.5}, {"word": "9"}]}
            ]
        },
        "",
    )
    assert (words.start[0], words.end[2]) == (1, 3)


def test_silence_is_no_error():
    assert not len(read_objects({"text": "", "segments": [], "language": "en"}, ""))
    assert not len(read_objects({"systeminfo": "AVX = 1 | NEON = 0", "transcription": []}, ""))


def test_what_faster_whisper_returns():
    word, segment = (
        dataclasses.make_dataclass("Word", ["start", "end", "word"]),
        dataclasses.make_dataclass("Segment", ["text", "words"]),
    )
    segments = (
        segment(" Guten Tag.", [word(np.float32(0), np.float64(1), " Guten"), word(1, 2, " Tag.")]) for _ in range(1)
    )
    with pytest.warns(UserWarning, match="is in de"):
        result = segmenter().segment((segments, SimpleNamespace(language="de", duration=2.0)))
    assert [(word.text, word.end) for word in result.words] == [("Guten", 1), ("Tag.", 2)]
