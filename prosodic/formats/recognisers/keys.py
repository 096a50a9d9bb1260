"""The names that recognisers give to the same things. A new vendor is, as a rule, a few more names here.

Names are compared without case or underscores, since a vendor's REST API and its SDKs spell them differently.
Where an object has several names of one kind, the first in its list counts.
"""

MILLISECOND, TICK = 1e-3, 1e-7

TEXT = (
    "punctuated_word",  # Deepgram
    "word",
    "pred_text",  # NeMo, whose `text` is the reference
    *("display", "display_text"),  # Azure
    "text",
    "content",  # Amazon, Speechmatics
    "value",  # Rev
    "body",  # Podcasting 2.0
    "utf8",  # YouTube's json3
    *("transcript", "transcription", "sentence"),
    "segment",  # NeMo
)
NAME_AS_TEXT = {"name", "time", "duration"}  # the old form of Speechmatics

# Each with its unit in seconds. Whole numbers that are far too large for seconds are taken for milliseconds anyway.
START = {
    **dict.fromkeys(("start", "start_time", "ts", "start_timestamp", "timestamp", "time", "from"), 1.0),
    **dict.fromkeys(("start_ms", "t_start_ms", "t_offset_ms"), MILLISECOND),  # YouTube
    **dict.fromkeys(("offsets", "begin_offset_millis"), MILLISECOND),  # whisper.cpp, Amazon's Call Analytics
    "offset_in_ticks": TICK,
    "offset_milliseconds": MILLISECOND,  # Azure
    **dict.fromkeys(("start_offset", "offset"), 1.0),  # Google's second version; YouTube's transcript lists
}
END = {
    **dict.fromkeys(("end", "end_time", "end_ts", "end_timestamp", "to"), 1.0),
    **dict.fromkeys(("end_ms", "end_offset_millis"), MILLISECOND),
    "end_offset": 1.0,
}
DURATION = {
    "duration_in_ticks": TICK,
    "duration_milliseconds": MILLISECOND,
    "d_duration_ms": MILLISECOND,
    **dict.fromkeys(("duration", "dur"), 1.0),
}
IN_TICKS = ("Offset", "Duration")  # in this very case, from Azure's SDK

SPEAKER = ("speaker_name", "speaker_info", "speaker", "speaker_label", "speaker_id", "speaker_tag", "participant_role")
NO_SPEAKER = ("UU", "unknown")  # Speechmatics, Vosk
CHANNEL = ("channel_label", "channel_tag", "channel_index", "channel")
CONFIDENCE = ("confidence", "probability", "conf", "score", "p", "logprob")
KIND = ("attaches_to", "type", "message")
LANGUAGE = ("language", "language_code", "detected_language", "lang", "locale")
RECORDING = ("recording", "audio_filepath")
FINAL = ("is_final", "final")

# What may hold the words, directly or further down. The one with the most counts, since vendors repeat themselves.
PARTS = (
    *("channel_labels", "channels", "channel"),  # Amazon, Deepgram
    *("monologues", "elements", "terms"),  # Rev, Vosk
    *("recognized_phrases", "phrases", "n_best", "display_words"),  # Azure
    *("segments", "words", "word_segments", "chunks"),  # Whisper and its relatives
    *("events", "segs", "snippets"),  # YouTube
    *("transcription", "tokens"),  # whisper.cpp
    *("timestamp", "word", "segment"),  # NeMo
    *("results", "result", "alternatives", "items", "utterances", "sentences", "paragraphs"),
    *("annotation_results", "speech_transcriptions", "inline_result"),  # Google
    *("transcripts", "transcript", "response", "data", "output", "speakers"),
)
RIVALS = ("alternatives", "n_best")  # readings of the same speech, the best first
TURNS = ("speaker_labels", "speakers", "utterances", "segments")  # who spoke when, for words that do not say
ABOUT = ("result", "job")  # objects that may name the language

MARKS = ("punctuation", "Punctuation", "punct", "previous", "both")  # kinds that are no word of their own
NOISES = ("audio_event",)  # kinds, from ElevenLabs
PARTIAL_KINDS = ("AddPartialTranscript", "partial")
