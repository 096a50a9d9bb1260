"""Rev's `.nlp`: a header, then one word a line with `|` between the fields."""

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, read_lines
from prosodic.core.punctuation import label_written, mark_class
from prosodic.core.transcript import Transcript
from prosodic.formats.times import check_times, parse_seconds

_COLUMNS = ["token", "speaker", "ts", "endts", "punctuation"]


def read_nlp(path: StrPath, recording: str) -> Transcript:
    """Words with the file's own punctuation and case as labels."""
    lines = read_lines(path)
    if next(lines, (0, ""))[1].lower().split("|")[:5] != _COLUMNS:
        raise InputError("not an .nlp header", "It must begin token|speaker|ts|endTs|punctuation.", path=path, line=1)
    words, speakers, starts, ends, marks = [], [], [], [], []
    for number, line in lines:
        fields = line.split("|")
        if len(fields) < len(_COLUMNS):
            raise InputError("too few fields", "Give a field for each column of the header.", path=path, line=number)
        words.append("_".join(fields[0].split()) or "_")
        speakers.append("_".join(fields[1].split()) or "1")
        starts.append(parse_seconds(fields[2] or None, path, number))
        ends.append(parse_seconds(fields[2] and fields[3] or None, path, number))  # no start, no end
        marks.append(mark_class(fields[4]))
    transcript = Transcript.of(words, starts, ends, speakers, recording)
    check_times(transcript, path)
    return label_written(transcript, marks)
