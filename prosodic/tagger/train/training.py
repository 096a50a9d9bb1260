"""Trains the network in rounds. Each round depends only on its number, so a restart gives the same model."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from prosodic.core.files import atomic_path
from prosodic.core.progress import progress
from prosodic.core.transcript import Array, Transcript
from prosodic.tagger.heads import HEADS, Outputs, head_of, output_slices
from prosodic.tagger.inputs import Encoder
from prosodic.tagger.settings import TaggerSettings
from prosodic.tagger.train.degrade import degrade
from prosodic.tagger.train.network import Network

_WARM_UP = 0.04
_EDGE_PADDING = 8


@dataclass(frozen=True)
class Source:
    transcript: Transcript
    targets: Array  # laid out like the logits; each output's row sums to that word's weight
    share: float


def precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; elsewhere emulation would be slower than float32."""
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def train(
    network: Network,
    encoder: Encoder,
    outputs: Outputs,
    sources: Sequence[Source],
    settings: TaggerSettings,
    checkpoint: Path,
    after_round: Callable[[int, int, float], None],
) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    optimisers = _optimisers(network.to(device), settings)
    dense = [parameter for group in optimisers[0].param_groups for parameter in group["params"]]
    weights = {name: HEADS[head_of(name)].weight if len(outputs) > 1 else 1.0 for name in outputs}
    rounds = math.ceil(settings.words / settings.round_words)
    for number in range(_restore(checkpoint, network, optimisers), rounds):
        torch.manual_seed(settings.seed + number)
        batches, losses = _batches(number, encoder, sources, settings), []
        network.train()
        for step, batch in enumerate(progress(batches)):
            done = (number + (step + 0.5) / len(batches)) / rounds
            for group in (group for optimiser in optimisers for group in optimiser.param_groups):
                group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            pieces, features, wanted = (torch.from_numpy(part).to(device) for part in batch)
            with precision(device):
                logits = network(pieces, features)
            scores = [
                weights[name] * logits[..., s].float().log_softmax(2) for name, s in output_slices(outputs).items()
            ]
            loss = -(torch.cat(scores, dim=2) * wanted).sum() / (settings.batch * settings.width)
            network.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(dense, 1.0)
            for optimiser in optimisers:
                optimiser.step()
            losses.append(loss.item())
        _save(checkpoint, network, optimisers, number + 1)
        network.eval()
        after_round(number + 1, rounds, float(np.mean(losses)))
    network.eval().to("cpu")


def _optimisers(network: Network, settings: TaggerSettings) -> list[torch.optim.Optimizer]:
    pretrained = [p for name, p in network.named_parameters() if name.startswith("encoder.")]
    fresh = [p for name, p in network.named_parameters() if not name.startswith(("encoder.", "embedding."))]
    groups = [{"params": fresh, "peak": settings.learning_rate}, {"params": pretrained, "peak": settings.encoder_rate}]
    optimisers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]
    if network.embedding.weight.requires_grad:
        optimisers.append(torch.optim.SparseAdam([{"params": [network.embedding.weight], "peak": groups[0]["peak"]}]))
    return optimisers


def _drawn(index: int, source: Source, first: float, last: float, seed: int) -> Iterator[Array]:
    """The recordings that begin between two word counts of the source's endless, reshuffled sequence."""
    recordings = list(source.transcript.recordings.values())
    for epoch in count(int(first // len(source.transcript))):
        seen = epoch * len(source.transcript)
        for choice in np.random.default_rng([seed, index, epoch]).permutation(len(recordings)):
            if seen >= last:
                return
            if seen >= first:
                yield recordings[choice]
            seen += len(recordings[choice])


def _batches(number: int, encoder: Encoder, sources: Sequence[Source], settings: TaggerSettings) -> list[list[Array]]:
    rng, width = np.random.default_rng([settings.seed, number]), settings.width
    parts: list[tuple[Array, Array, Array]] = []
    for index, source in enumerate(sources):
        quota = settings.round_words * source.share / sum(other.share for other in sources)
        for rows in _drawn(index, source, number * quota, (number + 1) * quota, settings.seed):
            transcript, kept = degrade(source.transcript.take(rows), rng, settings.degradation)
            inputs = encoder.encode(transcript, transcript.labelled_sentences() if settings.given_sentences else None)
            wanted = np.pad(source.targets[rows[kept]], ((0, 1), (0, 0)))
            cut = []
            for sequence in inputs.sequences:
                lead = int(rng.integers(width)) if len(sequence) > width else min(_EDGE_PADDING, width - len(sequence))
                cut.append(np.pad(sequence, (lead, -(lead + len(sequence)) % width), constant_values=-1))
            grid = np.concatenate(cut).reshape(-1, width)
            parts.append((inputs.pieces[grid], inputs.features[grid], wanted[grid]))
    if not parts:
        return []
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = rng.permutation(len(columns[0]))
    return [[column[rows] for column in columns] for rows in np.split(order, range(0, len(order), settings.batch)[1:])]


def _save(path: Path, network: Network, optimisers: list[torch.optim.Optimizer], rounds: int) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for index, optimiser in enumerate(optimisers):
        for slot, state in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser{index}/{slot}/{name}": torch.as_tensor(value) for name, value in state.items()}
    tensors = {name: value.cpu().contiguous().clone() for name, value in tensors.items()}
    with atomic_path(path) as partial:
        save_file(tensors | {"rounds": torch.tensor(rounds)}, partial)


def _restore(path: Path, network: Network, optimisers: list[torch.optim.Optimizer]) -> int:
    """The number of rounds already done."""
    if not path.exists():
        return 0
    tensors = load_file(path)
    network.load_state_dict({k.removeprefix("network/"): v for k, v in tensors.items() if k.startswith("network/")})
    for index, optimiser in enumerate(optimisers):
        state: dict[int, dict[str, torch.Tensor | int]] = {}
        for key, value in tensors.items():
            if key.startswith(f"optimiser{index}/"):
                _, slot, name = key.split("/")
                state.setdefault(int(slot), {})[name] = value if value.is_floating_point() else int(value)
        optimiser.load_state_dict({"state": state, "param_groups": optimiser.state_dict()["param_groups"]})
    return int(tensors["rounds"])
