"""Find the sentences in recogniser output, text or audio."""

import sys
from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_speech, positive, refuse_overwriting
from prosodic.core.labels import STYLES

FORMATS = ("text", "json", "ctm", "srt", "vtt", "chapters", "textgrid", "kaldi")


def add_arguments(parser: ArgumentParser) -> None:
    add_speech(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="or a folder, for one file a recording")
    parser.add_argument("--format", choices=FORMATS, help="default: the output's suffix, else text")
    parser.add_argument("--style", choices=STYLES, default=STYLES[0], help="as an editor would, or at each dialog act")
    parser.add_argument("--model", metavar="DIR", help="a model that a recipe trained")
    parser.add_argument("--threshold", type=float, metavar="P", help="lower gives more sentences")
    parser.add_argument("--max-words", type=positive, metavar="N", help="cut longer sentences at the likeliest place")
    parser.add_argument("--max-seconds", type=float, metavar="S", help="likewise")
    parser.add_argument("--acts", action="store_true", help="name each sentence's dialog act")
    parser.add_argument("--disfluencies", action="store_true", help="mark {fillers} and [retracted words]")
    parser.add_argument("--topics", action="store_true", help="group sentences by topic")
    parser.add_argument(
        "--clean", action="store_true", help="leave fillers, retracted words and noises out of the text"
    )


def run(args: Namespace) -> None:
    from prosodic.pipeline.outputs import render
    from prosodic.pipeline.segmenter import Segmenter

    refuse_overwriting(args)
    options = {name: getattr(args, name) for name in Segmenter.__dataclass_fields__}
    segmenter = Segmenter(**options | {"topics": args.topics or args.format == "chapters"})
    result = segmenter.segment(args.inputs, args.audio, args.rttm, args.input_format)
    if args.output in (None, "-"):
        sys.stdout.buffer.writelines(part.encode() for part in render(result, args.format or "text"))
    else:
        result.save(args.output, args.format)
    if sys.stderr.isatty():
        print(f"evidence: {', '.join(result.evidence)}", file=sys.stderr)
