"""The per-word labels that corpora provide, as stored in `labels.<name>`."""

UNLABELLED = "_"
NO, YES = "0", "1"

# What a sentence is: what an editor would write, or a dialog act as in the ICSI meetings.
STYLES = ("written", "acts")

# The first class of each set is the default one.
CLASSES: dict[str, tuple[str, ...]] = {
    "sentence": (NO, YES),
    "punctuation": ("none", "comma", "period", "question", "abandoned"),
    "case": ("lower", "capital", "upper"),
    "disfluency": ("fluent", "sentence", "filled-pause", "repetition", "deletion", "repair"),
    "reparandum": (NO, YES),
    "paragraph": (NO, YES),
    "story": (NO, YES),
}

# These describe the gap after a word. The others (case, reparandum, dialog-act, topic, spelling) describe the word.
BOUNDARY_LABELS = ("sentence", "punctuation", "disfluency", "paragraph", "story")
