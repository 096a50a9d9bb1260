"""A finished encoder's weights, read back from its 8 bits, so that training can go on from them."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor

from prosodic.core.errors import InputError
from prosodic.core.files import read_bytes
from prosodic.tagger.train.encoder_network import EncoderNetwork
from prosodic.tagger.words import ENCODER_NETWORK


def warm_start(network: EncoderNetwork, folder: Path) -> None:
    """The embeddings stay as pretrained."""
    stored = _weights(onnx.load_from_string(read_bytes(folder / ENCODER_NETWORK)).graph)
    for name, parameter in network.named_parameters():
        if "embeddings" in name:
            continue
        if name not in stored or stored[name].shape != parameter.shape:
            remedy = "Use the settings --encoder and --vector that it was trained with."
            raise InputError("the encoder to start from has another shape", remedy, path=folder)
        parameter.data.copy_(stored[name])


def _weights(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """The exporter gives a product's weights no name, but the factors that even out its input keep theirs."""
    values = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    makers = {output: node for node in graph.node for output in node.output}
    for product in (node for node in graph.node if node.op_type == "MatMulInteger"):
        rounding, rounded = makers[product.input[0]], product.input[1]
        factors = makers[rounding.input[0]].input[1]
        weight = values[rounded].T * values[rounded.removesuffix("quantized") + "scale"][:, None]
        values[factors.removesuffix("inverse") + "weight"] = weight * values[factors]
    return {name.removeprefix("network.").replace(".linear.", "."): value for name, value in values.items()}
