"""The network as ONNX, with 8-bit embeddings to keep the file small."""

import copy
import logging
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from prosodic.core.files import atomic_path
from prosodic.tagger.inputs import PIECES
from prosodic.tagger.train.network import Network


class _ByteEmbedding(nn.Module):
    def __init__(self, table: Tensor) -> None:
        super().__init__()
        scale = table.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
        self.scale, self.table = nn.Buffer(scale), nn.Buffer((table / scale).round().to(torch.int8))

    def forward(self, pieces: Tensor) -> Tensor:
        return self.table[pieces].float() * self.scale[pieces]


def quantise(network_file: Path, path: Path, operator: str) -> None:
    """Run one kind of operator in 8 bits, which is twice as fast."""
    from onnxruntime.quantization import quantize_dynamic

    logging.getLogger().addFilter(lambda record: "pre-processing" not in record.getMessage())  # no use to an LSTM
    with atomic_path(path) as partial:
        # The reduced range keeps processors without VNNI from saturating; only what we ship must suit them all.
        options = {"per_channel": True, "reduce_range": operator == "LSTM"}
        quantize_dynamic(network_file, partial, op_types_to_quantize=[operator], **options)


def export(network: Network, path: Path) -> None:
    compact = copy.deepcopy(network).eval()
    compact.add_module("embedding", _ByteEmbedding(network.embedding.weight.detach()))
    example = torch.ones(1, 16, PIECES, dtype=torch.int64), torch.zeros(1, 16, network.feature_count)
    names = ["pieces", "features", "logits"]
    axes = {name: {0: "windows", 1: "words"} for name in names}
    with atomic_path(path) as partial, warnings.catch_warnings(action="ignore"):
        # The tracing exporter keeps the LSTM as one operator, which onnxruntime runs fastest.
        torch.onnx.export(
            compact, example, partial, input_names=names[:2], output_names=names[2:], dynamic_axes=axes, dynamo=False
        )
    if network.encoder is None:
        quantise(path, path, "LSTM")
