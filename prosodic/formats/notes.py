"""What a reader notes about each word beside its spelling and times, under these names in `Transcript.labels`."""

LANGUAGE = "language"  # as the file names it
SPACE_BEFORE = "space-before"  # YES or NO, in scripts where that is not a given
BREAK = "break"  # after the word: one of the three below
LINE, CUE, PARAGRAPH = "line", "cue", "paragraph"
CLOSES_TURN = "closes-turn"  # YES where captions show that another speaker follows, but no name
STYLE = "style"  # the subtitle tags that are open, such as <i><b>
PLACEMENT = "placement"  # of the word's cue: WebVTT's settings, or SRT's {\an8}
FINISHED = "finished"  # YES where the text is laid out sentence by sentence already
WRITTEN = "written"  # the word's `text` in our own JSON

OUR_FILES = ".prosodic"  # no label, but the file that lists what we wrote in a data directory
