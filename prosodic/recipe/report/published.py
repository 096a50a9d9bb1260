"""The papers' figures, to print beside ours on the same corpus. None of them is a result of this project."""

MEETING_CORPUS, SURVEY_CORPUS = "icsi", "swbd"
FEATURE_SETS = ("chance", "lm", "pause", "prosody", "lm+pause", "lm+prosody")

# Kolář, Shriberg and Liu (2006), Table 1: boundary error on the ICSI meetings, in the order of FEATURE_SETS.
MEETING_ERROR = {
    ("ref", "hmm"): (15.92, 7.47, 8.96, 8.06, 5.89, 5.77),
    ("ref", "boost-trref"): (15.92, 7.73, 8.78, 8.28, 5.88, 5.78),
    ("asr", "hmm"): (13.85, 9.43, 8.97, 8.30, 7.03, 7.00),
    ("asr", "boost-trref"): (13.85, 9.59, 8.85, 8.31, 6.84, 6.67),
    ("asr", "boost-trasr"): (13.85, 9.48, 8.82, 8.35, 6.81, 6.58),
}
# Their Table 2.
USAGE = {"pause": 24.8, "duration": 48.9, "pitch": 21.4, "energy": 4.9}

# Shriberg and Stolcke: LM only, prosody only, combined and chance, on true and on recognised words.
SURVEY = {
    "sentence": {"ref": (4.3, 6.7, 4.0, 11.0), "asr": (22.8, 22.9, 22.2, 25.8)},
    "disfluency": {"ref": (7.3, 11.1, 6.9, 18.2), "asr": (26.2, 27.1, 25.1, 30.8)},
    "question_statement": {"ref": (14.1, 24.0, 12.4, 50.0), "asr": (24.6, 24.0, 20.2, 50.0)},
    "agreement_backchannel": {"ref": (19.0, 27.1, 15.3, 50.0), "asr": (21.2, 27.1, 18.3, 50.0)},
}
_SPOKEN = "Its error on recognised words also counts word errors, which ours does not."
SURVEY_NOTES = {
    "sentence": f"The paper (Shriberg and Stolcke, Table 2) had the audio. {_SPOKEN}",
    "disfluency": f"The paper (Shriberg and Stolcke, Table 1) had the audio. {_SPOKEN}",
    "dialog-act": "The paper (Shriberg and Stolcke, Table 4) had the audio, and balanced samples.",
    "rescore": "The paper (Shriberg and Stolcke, section 3.4) lowered word error by 2% relative.",
}
MEETING_NOTE = "The paper (Kolář et al., Table 1) had the audio, and a recogniser with 38% word error."
