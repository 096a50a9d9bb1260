"""Find the sentences in recogniser output, captions, text, audio or video."""

import sys
from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_model, add_speech, add_subtitles, options_of, positive, share_of_jobs


def add_arguments(parser: ArgumentParser) -> None:
    add_speech(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="or a folder, for one file a recording")
    formats = "text, markdown, json, srt, vtt, ctm, textgrid, kaldi, chapters, youtube-chapters or podcast-chapters"
    parser.add_argument("--format", help=f"{formats}; default: the output's suffix, else text")
    add_model(parser)
    parser.add_argument("--max-words", type=positive, metavar="N", help="cut longer sentences at the likeliest place")
    parser.add_argument("--max-seconds", type=float, metavar="S", help="likewise")
    parser.add_argument("--paragraphs", action="store_true", help="group sentences into paragraphs")
    parser.add_argument("--topics", action="store_true", help="group sentences by topic")
    parser.add_argument("--acts", action="store_true", help="name each sentence's dialog act")
    parser.add_argument("--disfluencies", action="store_true", help="mark {fillers} and [retracted words]")
    parser.add_argument("--jobs", type=positive, metavar="N", help="cores to use (1)")
    parser.add_argument(
        "--share", type=share_of_jobs, default=slice(None), metavar="J/N", help="do share J of N inputs"
    )
    add_subtitles(parser)


def run(args: Namespace) -> int:
    from prosodic.formats.transcripts import formats
    from prosodic.pipeline.batch import Batch
    from prosodic.pipeline.save import output_format
    from prosodic.pipeline.segmenter import Segmenter

    def report(message: str) -> None:
        print(f"prosodic segment: error: {message}", file=sys.stderr)

    kind = output_format(args.output, args.format)
    args.topics |= kind in formats() and formats()[kind].needs_topics
    args.paragraphs |= kind == "markdown"
    batch = Batch(Segmenter(**options_of(args)), report, args.audio, args.rttm, args.input_format)
    evidence = batch.run(args.inputs, args.output, kind, args.share)
    if evidence and sys.stderr.isatty():
        print(f"evidence: {', '.join(evidence)}", file=sys.stderr)
    return int(batch.failures > 0)
