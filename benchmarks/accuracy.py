"""A shipped model's accuracy as users get it, with default options. The model card's tables come from here."""

import argparse
import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import heading, show

from prosodic import Segmentation, Segmenter, Transcript
from prosodic.core.arrays import factorise, group_rows, map_distinct
from prosodic.core.labels import UNLABELLED
from prosodic.features.topic import talk_stretches
from prosodic.formats import notes
from prosodic.formats.datadir import read_datadir
from prosodic.formats.transcripts import read_transcript
from prosodic.languages.english import FILLED_PAUSES
from prosodic.languages.marks import split_mark
from prosodic.languages.tokens import is_noise
from prosodic.pipeline.evaluation import compare, with_written_labels
from prosodic.recipe.corpora.changelog import read_episode
from prosodic.recipe.corpora.prose import spoken_words_of
from prosodic.scoring.metrics import classification_metrics, detection_metrics, window_metrics
from prosodic.scoring.significance import paired_p_value

VENDORS = ("amazon", "google", "speechmatics")
IWSLT_MARKS = {"O": "", "COMMA": ",", "PERIOD": ".", "QUESTION": "?"}


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.model, self.split = args, args.model, args.split

    def segment(self, source, **options) -> Segmentation:
        return Segmenter(self.model, jobs=self.args.jobs, **options).segment(source)

    def folder(self, corpus: str, condition: str = "ref") -> Path:
        return self.args.work / corpus / "data" / f"{self.split}_{condition}"

    def data(self, corpus: str, condition: str = "ref") -> Transcript:
        return read_datadir(self.folder(corpus, condition)).transcript

    def consultations(self, folder: str) -> Transcript:
        days = "day3*" if self.split == "test" else "day[12]*"
        paths = sorted((self.args.corpora / "consultations" / folder).glob(days))
        parts = (Transcript.of(path.read_text().split(), recording=path.name[:19]) for path in paths)
        return Transcript.concatenate(parts)

    def show_gain(self, name: str, reference: Transcript, words: Transcript) -> tuple[dict, dict]:
        """Scores punctuated words as they came, and as we give them back."""
        own, ours = compare(reference, with_written_labels(words)), compare(reference, labelled(self.segment(words)))
        show(name, *(f"{found[key]:.1f}" for key in ("f1", "marks_f1") for found in (own, ours)))
        return own, ours

    def bare_words(self) -> None:
        heading("bare words", "ends", "all marks", "commas", "questions")
        sets = {"consultations": with_written_labels(self.consultations("data/cleaned_transcripts"))}
        sets |= {name: self.data(name) for name in ("changelog", "interviews", "speeches")}
        if self.split == "test":  # its licence allows only measuring, so not even its dev set is used for choices
            sets = {"IWSLT 2011": ted(self.args.corpora / "iwslt/test2011")} | sets
        for name, reference in sets.items():
            reference = one_speaker(reference.take(slice(self.args.words)))
            found = compare(reference, labelled(self.segment(bare(reference))))
            show(name, *(f"{found[key]:.1f}" for key in ("f1", "marks_f1", "comma_f1", "question_f1")))

    def recognisers(self) -> None:
        heading("consultations, by recogniser", "its own ends", "ours", "its own marks", "ours")
        reference, gains = with_written_labels(self.consultations("data/cleaned_transcripts")), []
        for folder in sorted((self.args.corpora / "consultations/results/transcripts").iterdir()):
            words = self.consultations(f"results/transcripts/{folder.name}")
            own, ours = self.show_gain(folder.name, reference, words)
            gains += [[ours[key] - own[key] for key in ("f1", "marks_f1")]] if own["f1"] > 10 else []
        print(
            f"\nOf those that punctuate: mean gain {np.mean(gains, axis=0).round(1)},",
            f"least {np.min(gains, axis=0).round(1)}.",
        )

    def vendors(self) -> None:
        heading("earnings calls, with the vendor's marks and times", "its own ends", "ours", "its own marks", "ours")
        reference = self.data("earnings")
        for vendor in VENDORS:
            folder = self.args.corpora / "earnings/earnings21/output" / vendor
            calls = (read_transcript(folder / f"{call}.nlp")[0] for call in reference.recordings)
            self.show_gain(vendor, reference, replace(Transcript.concatenate(calls), labels={}))

    def timed_words(self) -> None:
        heading("words and speakers", "F1 of ends", "with times", "error, %", "with times", "chance")
        sets = [("earnings", f"asr-{vendor}", "written") for vendor in VENDORS]
        for corpus, condition, style in [*sets, ("icsi", "ref", "acts"), ("swbd", "ref", "acts")]:
            words = self.data(corpus, condition)
            found = [
                boundaries(words, self.segment(bare(given), style=style)) for given in (words.without_times(), words)
            ]
            figures = (f"{one[key]:.{digits}f}" for key, digits in (("f1", 1), ("error", 2)) for one in found)
            show(f"{corpus} {condition}", *figures, f"{found[0]['chance']:.2f}")

    def audio(self) -> None:
        heading("with audio", "words", "times", "audio", "chance")
        words = read_datadir(self.folder("queen"), in_file_order=True).transcript
        ends, last = words.labels["sentence"] == "1", words.neighbour(1) < 0
        lines = last & ends & (np.bincount(words.recording_codes, ends) == 1)[words.recording_codes]
        asked, wrong = words.labels["punctuation"][lines] == "question", []
        for source in (bare(words).without_times(), bare(words), self.folder("queen")):
            said = np.array([word.text.endswith("?") for word in self.segment(source).words])
            wrong.append(int((said[lines] != asked).sum()))
        show(f"queen: wrong question marks in {lines.sum()} lines", *wrong, asked.sum())
        words = read_datadir(self.folder("librispeech"), in_file_order=True).transcript
        found = [
            boundaries(words, self.segment(s))
            for s in (bare(words).without_times(), bare(words), self.folder("librispeech"))
        ]
        show("LibriSpeech: boundary error, %", *(f"{one['error']:.2f}" for one in found), f"{found[0]['chance']:.2f}")

    def whisper(self) -> None:
        """Its output is kept, since recognising takes far longer than segmenting."""
        from prosodic.speech.audio import AudioSource
        from prosodic.speech.whisper import transcribe

        data, kept = read_datadir(self.folder("librispeech")), self.args.work / f"whisper-{self.split}.json"
        if not kept.exists():
            heard = (
                transcribe(AudioSource(path), name, self.args.whisper, "en") for (name, _), path in data.audio.items()
            )
            rows = (zip(w.word, w.start, w.end, w.recording, strict=True) for w in heard)
            kept.write_text(
                json.dumps(
                    [dict(zip(("word", "start", "end", "recording"), row, strict=True)) for own in rows for row in own]
                )
            )
        words, reference = read_transcript(kept)[0], one_speaker(data.transcript.without_times())
        heading("Whisper on LibriSpeech", "its own ends", "ours", "its own marks", "ours")
        self.show_gain("inside files", reference, words)

    def topics(self) -> None:
        """Meetings with their times and speakers, in the recipe's units; bulletins from bare words, word by word."""
        heading("topics", "Pk", "finding none", "paired test")
        for corpus in self.args.topic_corpora:
            words = read_datadir(self.folder(corpus), in_file_order=True).transcript
            words = words.take(words.label("topic") != UNLABELLED)
            result = self.segment(one_speaker(bare(words)) if corpus == "news" else bare(words), topics=True)
            found = np.zeros(len(words), dtype=int)
            for sentence, rows in zip(result.sentences, result.sentence_rows, strict=True):
                found[result.input_rows[rows]] = sentence.topic
            ours, none = np.array(list(pk_by_recording(words, found, by_word=corpus == "news"))).T
            show(corpus, f"{ours.mean():.3f}", f"{none.mean():.3f}", f"p={paired_p_value(ours, none):.3f}")

    def edited(self) -> None:
        heading("edited text", "marks kept, %", "marks added, %", "content words that --clean loses, in 1,000")
        for corpus, pattern in (("changelog", "*/{}.md"), ("speeches", "data/{}.txt")):
            parts = []
            for name in self.data(corpus).recordings:
                path = next((self.args.corpora / corpus).glob(pattern.format(name)))
                text = " ".join(part.text for part in read_episode(path)) if corpus == "changelog" else path.read_text()
                parts.append(Transcript.of(spoken_words_of(text)[: self.args.words // 16], recording=name))
            words = Transcript.concatenate(parts)
            changed = np.array([word.changed for word in self.segment(words).words])
            marked = map_distinct(lambda word: bool(split_mark(word).marks), words.word, bool)
            content = ~map_distinct(is_noise, words.word, bool) & ~np.isin(words.tokens, list(FILLED_PAUSES))
            lost = dropped(self.segment(words, clean=True))[content].mean()
            show(
                corpus,
                f"{100 - 100 * changed[marked].mean():.1f}",
                f"{100 * changed[~marked].sum() / marked.sum():.1f}",
                f"{1000 * lost:.2f}",
            )
        words = self.data("swbd")
        gone, fillers = dropped(self.segment(bare(words), clean=True)), np.isin(words.tokens, list(FILLED_PAUSES))
        repeats = words.labels["disfluency"] == "repetition"
        print(
            f"\nSwitchboard: --clean removes {gone[fillers].mean():.1%} of filled pauses",
            f"and {gone[repeats].mean():.1%} of repetitions.",
        )


def pk_by_recording(words: Transcript, found: np.ndarray, by_word: bool):
    """That of the topics found, and that of finding none."""
    places = np.arange(len(words)) if by_word else np.array([rows[len(rows) // 2] for rows in talk_stretches(words)])
    for members in group_rows(words.recording_codes[places]):
        sides = factorise(words.labels["topic"][places[members]])[0], found[places[members]]
        truth, guess = (np.diff(np.maximum.accumulate(side)) > 0 for side in sides)
        yield window_metrics(truth, guess)["pk"], window_metrics(truth, 0 * guess)["pk"]


def ted(path: Path) -> Transcript:
    words: list[str] = []
    for token, _, mark in (line.partition("\t") for line in path.read_text().splitlines()):
        joins = words and token.startswith(("'", "n't")) and words[-1][-1].isalnum()
        words.append((words.pop() if joins else "") + token + IWSLT_MARKS[mark])
    marks = [{",": "comma", ".": "period", "?": "question"}.get(word[-1], "none") for word in words]
    labels = {"sentence": [str(int(mark in ("period", "question"))) for mark in marks], "punctuation": marks}
    return with_written_labels(Transcript.of([word.rstrip(",.?") for word in words], labels=labels))


def bare(words: Transcript) -> Transcript:
    return replace(
        words, word=map_distinct(lambda word: split_mark(word).core.strip('."').lower(), words.word), labels={}
    )


def one_speaker(words: Transcript) -> Transcript:
    return replace(words, speaker=np.full(len(words), "", dtype=object))


def labelled(result: Segmentation) -> Transcript:
    labels = {"sentence": np.where(result.sentence_end, "1", "0").tolist(), notes.WRITTEN: result.text}
    return with_written_labels(replace(result.transcript, labels={}).with_labels(labels))


def boundaries(words: Transcript, result: Segmentation) -> dict[str, float]:
    truth, guess = words.label_codes("sentence", ("0", "1")), result.sentence_end[result.input_order].astype(int)
    return classification_metrics(truth[truth >= 0], guess[truth >= 0]) | detection_metrics(
        truth[truth >= 0], guess[truth >= 0]
    )


def dropped(result: Segmentation) -> np.ndarray:
    return result.text[result.input_order] == ""


if __name__ == "__main__":
    parts = ("bare_words", "recognisers", "vendors", "timed_words", "audio", "whisper", "topics", "edited")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora, as PROSODIC_CORPORA")
    parser.add_argument("work", type=Path, help="that of egs/shipped/run.sh, with a run of the swbd recipe in swbd/")
    parser.add_argument("--model", default="default")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--words", type=int, default=64_000, help="at most, of each corpus of text")
    parser.add_argument("--whisper", default="base", help="a Whisper model's name or folder")
    parser.add_argument("--topic-corpora", nargs="+", default=["news", "ami", "icsi"])
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for part in arguments.only:
        getattr(Bench(arguments), part)()
