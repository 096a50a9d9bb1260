"""Find sentences live: JSON lines of words and times in, sentences and pauses out."""

import sys
from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_model, add_subtitles, options_of, positive


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--format", choices=("json", "srt", "vtt"), default="json")
    parser.add_argument("--max-words", type=positive, metavar="N", help="cut longer sentences at the likeliest place")
    parser.add_argument("--max-seconds", type=float, metavar="S", help="likewise")
    add_subtitles(parser)


def run(args: Namespace) -> int:
    import json

    from prosodic.core.errors import InputError
    from prosodic.core.interrupts import held_back
    from prosodic.pipeline.live_captions import CaptionStream
    from prosodic.pipeline.live_lines import answer, messages
    from prosodic.pipeline.segmenter import Segmenter
    from prosodic.pipeline.stream import Event

    segmenter, status = Segmenter(**options_of(args)), 0
    stream = segmenter.stream() if args.format == "json" else CaptionStream(segmenter, segmenter.loaded, args.format)

    def show(events: list[Event]) -> None:
        if isinstance(stream, CaptionStream):
            text, stream.captions = "".join(stream.captions), []
        else:
            text = "".join(json.dumps(event._asdict(), ensure_ascii=False) + "\n" for event in events)
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()

    try:
        for number, message in messages(sys.stdin.buffer):
            with held_back():
                try:
                    show(answer(stream, message))
                except InputError as error:
                    print(f"prosodic stream: error: line {number}: {error}", file=sys.stderr)
                    status = 1
    except KeyboardInterrupt:
        status = 130
    show(stream.close())
    return status
