"""Every benchmark, as Markdown tables. Peers that are not installed are left out."""

import argparse
import importlib.util
import os
import tempfile
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # before any library reads it

import boosting
import encoder
import frames
import language_model
import readers
import stages
import tools
from measure import heading, show

from prosodic.formats.datadir import read_datadir

PARTS = ("peers", "encoder", "tools", "readers", "batches", "stages")


def peers(data: Path, audio: list[Path]) -> None:
    heading("job", "system", "measured", "time against ours")

    def rows(job: str, unit: str, costs: dict[str, float]) -> None:
        for system, cost in costs.items():
            show(job, system.strip(), f"{cost:.3g} {unit}", f"{cost / next(iter(costs.values())):.1f}")

    found = boosting.compare(data / "train", data / "test")
    rows("boosting", "ms a round", {f"{r['system']} ({r['error']}% error)": r["cpu_ms_per_round"] for r in found})
    found = language_model.compare(data / "train", data / "test")
    rows("trigram", "CPU s", {f"{r['system']} (perplexity {r['perplexity']})": r["cpu_seconds"] for r in found})
    if audio:
        with tempfile.TemporaryDirectory() as folder:
            frames.join_audio(audio, wav := Path(folder, "joined.wav"))
            rows("frames", "CPU s", dict(frames.time_trackers(wav)))
        if importlib.util.find_spec("parselmouth"):
            print("\nWithin 20% of Praat:", {name: f"{s:.1%}" for name, s in frames.praat_agreement(audio).items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder of a recipe's run, with word times")
    parser.add_argument("--audio", type=Path, nargs="+", default=[], help="speech files for the pitch trackers")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument(
        "--scales", type=float, nargs="+", default=[0.001, 1, 10], help="sizes of corpus for the stages"
    )
    parser.add_argument("--tasks", nargs="+", default=["sentence", "disfluency", "dialog-act", "topic", "overlap"])
    parser.add_argument("--conf", type=Path, default=stages.RUN.with_name("conf"))
    args = parser.parse_args()
    if "peers" in args.only:
        peers(args.data, args.audio)
    if "encoder" in args.only and importlib.util.find_spec("transformers"):
        encoder.run(read_datadir(args.data / "dev").transcript)
    for part, run in (("tools", tools.run), ("readers", readers.readers), ("batches", readers.batches)):
        if part in args.only:
            run(read_datadir(args.data / "train").transcript)
    for scale in args.scales if "stages" in args.only else ():
        stages.run(args.data, scale, args.tasks, args.conf)


if __name__ == "__main__":
    main()
