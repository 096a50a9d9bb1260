"""Trains a network in rounds. Each round depends only on its number, so a restart gives the same model."""

import copy
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from prosodic.core.arrays import Array
from prosodic.core.files import atomic_path
from prosodic.core.progress import progress
from prosodic.tagger.heads import HEADS, Outputs, head_of, output_slices
from prosodic.tagger.settings import EncoderSettings, TaggerSettings

CHECKPOINT = "checkpoint.safetensors"
_WARM_UP = 0.04

Batch = list[Array]  # the network's inputs, then the targets: laid out like the logits, each output summing to a weight


def has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulation would be slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def train_in_rounds(
    network: nn.Module,
    batches_of: Callable[[int], list[Batch]],
    outputs: Outputs,
    settings: EncoderSettings | TaggerSettings,
    folder: Path,
) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    optimisers = _optimisers(network.to(device), settings)
    dense = [parameter for group in optimisers[0].param_groups for parameter in group["params"]]
    rounds = math.ceil(settings.words / settings.round_words)
    first = _restore(folder / CHECKPOINT, network, optimisers)
    # A copy in bfloat16 does the arithmetic, which is a fifth faster than autocast. Updates are made in float32.
    working = copy.deepcopy(network).to(torch.bfloat16 if has_bfloat16(device) else torch.float32).train()
    pairs = [pair for pair in zip(network.parameters(), working.parameters(), strict=True) if pair[0].requires_grad]
    for number in range(first, rounds):
        torch.manual_seed(settings.seed + number)
        batches, losses = batches_of(number), []
        for step, batch in enumerate(progress(batches)):
            done = (number + (step + 0.5) / len(batches)) / rounds
            for group in (group for optimiser in optimisers for group in optimiser.param_groups):
                group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            loss = _summed_loss(working, batch, outputs) / (settings.batch * settings.width)
            loss.backward()
            for exact, rough in pairs:
                exact.grad, rough.grad = None if rough.grad is None else rough.grad.float(), None
            nn.utils.clip_grad_norm_(dense, 1.0, foreach=True)
            for optimiser in optimisers:
                optimiser.step()
            for exact, rough in pairs:
                _copy_changes(exact, rough)
            losses.append(loss.item())
        _save(folder / CHECKPOINT, network, optimisers, number + 1)
        print(f"round {number + 1} of {rounds}: loss {np.mean(losses):.4f}", flush=True)
    network.eval().to("cpu")


def _copy_changes(exact: Tensor, rough: Tensor) -> None:
    if exact.grad is not None and exact.grad.is_sparse:
        rows = exact.grad._indices()[0]
        rough.data[rows] = exact.data[rows].to(rough.dtype)
    else:
        rough.data.copy_(exact.data)


def _summed_loss(network: nn.Module, batch: Batch, outputs: Outputs) -> Tensor:
    like = next(network.parameters())
    *inputs, wanted = (torch.from_numpy(part).to(like.device) for part in batch)
    logits = network(*(part.to(like.dtype) if part.is_floating_point() else part for part in inputs)).float()
    scores = [
        (HEADS[head_of(name)].weight if len(outputs) > 1 else 1.0) * logits[..., columns].log_softmax(-1)
        for name, columns in output_slices(outputs).items()
    ]
    return -(torch.cat(scores, dim=-1) * wanted).sum()


def _optimisers(network: nn.Module, settings: EncoderSettings | TaggerSettings) -> list[torch.optim.Optimizer]:
    learning = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    pretrained = [learning.pop(name) for name in list(learning) if name.startswith("encoder.")]
    sparse = [learning.pop(name) for name in list(learning) if name.startswith("embedding.")]
    groups = [
        {"params": list(learning.values()), "peak": settings.learning_rate},
        {"params": pretrained, "peak": settings.encoder_rate},
    ]
    optimisers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]
    if sparse:
        optimisers.append(torch.optim.SparseAdam([{"params": sparse, "peak": settings.learning_rate}]))
    return optimisers


def _save(path: Path, network: nn.Module, optimisers: list[torch.optim.Optimizer], rounds: int) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for index, optimiser in enumerate(optimisers):
        for slot, state in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser{index}/{slot}/{name}": torch.as_tensor(value) for name, value in state.items()}
    tensors = {name: value.cpu().contiguous().clone() for name, value in tensors.items()}
    with atomic_path(path) as partial:
        save_file(tensors | {"rounds": torch.tensor(rounds)}, partial)


def _restore(path: Path, network: nn.Module, optimisers: list[torch.optim.Optimizer]) -> int:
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
