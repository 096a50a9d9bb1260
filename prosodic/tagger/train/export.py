"""Networks as ONNX, in 8 bits to keep the files small and fast."""

import copy
import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from prosodic.core.arrays import Array
from prosodic.core.files import atomic_path
from prosodic.core.offline import onnxruntime
from prosodic.languages.tokens import normalise
from prosodic.tagger.pieces import Speller
from prosodic.tagger.train.encoder_network import EncoderNetwork
from prosodic.tagger.train.network import INPUT_LIMIT, Network, OverPieces
from prosodic.tagger.words import PIECES

_OPSET = 17
_SATURATED = 20.0  # a gate's bias that holds it open
_POSITION_OFFSET = 2  # RoBERTa counts positions from here


class _ByteEmbedding(nn.Module):
    """`kept` are the rows that can be asked for. Any other gets the first of them."""

    def __init__(self, table: Tensor, kept: Sequence[int]) -> None:
        super().__init__()
        places = torch.zeros(len(table), dtype=torch.int32)
        places[list(kept)] = torch.arange(len(kept), dtype=torch.int32)
        table = table.detach()[list(kept)]
        scale = table.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
        self.places, self.scale = nn.Buffer(places), nn.Buffer(scale)
        self.table = nn.Buffer((table / scale).round().to(torch.int8))

    def forward(self, pieces: Tensor) -> Tensor:
        rows = self.places[pieces].long()
        return self.table[rows].float() * self.scale[rows]


class _SteadyLstm(nn.Module):
    """The same LSTM, with two more inputs and two more units that always hold the extreme values.

    onnxruntime scales its 8 bits by the range of a whole batch. With that range fixed, windows of different
    recordings can share a batch, which is twice as fast, and still none sways another.
    """

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.size, self.sides = lstm.hidden_size, 2 if lstm.bidirectional else 1
        shape = lstm.input_size + 2, self.size + 2, lstm.num_layers
        self.lstm = nn.LSTM(*shape, batch_first=True, bidirectional=lstm.bidirectional)
        for name, weights in lstm.named_parameters():
            blocks = self.sides if name.startswith("weight_ih") and "_l0" not in name else 1
            by_gate = weights.detach().reshape(4, self.size, blocks, -1)
            wider = nn.functional.pad(by_gate, (0, 2 * (weights.ndim - 1), 0, 0, 0, 2))
            if name.startswith("bias_ih"):
                wider[:, self.size :] = _SATURATED
                wider[2, -1] = -_SATURATED  # the third gate is the cell's input
            getattr(self.lstm, name).data = wider.reshape(getattr(self.lstm, name).shape)

    def forward(self, inputs: Tensor) -> tuple[Tensor, None]:
        highest = inputs[..., :1] * 0 + INPUT_LIMIT
        states, _ = self.lstm(torch.cat([inputs, highest, -highest], dim=2))
        firsts = range(0, self.sides * (self.size + 2), self.size + 2)
        return torch.cat([states[..., first : first + self.size] for first in firsts], dim=2), None


class _EvenLinear(nn.Module):
    """The same product, with part of each input's range moved into the weights (SmoothQuant, Xiao et al. 2023).

    A few of an encoder's channels are far larger than the rest, and would use up the 8 bits that all must share.
    """

    def __init__(self, linear: nn.Linear, largest: Tensor) -> None:
        super().__init__()
        scale = (largest.clamp(min=largest.median()) / linear.weight.abs().amax(dim=0)).sqrt().detach()
        linear.weight.data *= scale
        self.linear, self.inverse = linear, nn.Buffer(1 / scale)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.linear(inputs * self.inverse)
        return outputs


def _even_out(network: nn.Module, sample: Sequence[Array]) -> None:
    linears = {module: name for name, module in network.named_modules() if isinstance(module, nn.Linear)}
    largest: dict[nn.Module, Tensor] = {}

    def note(module: nn.Module, inputs: tuple[Tensor]) -> None:
        largest[module] = inputs[0].flatten(0, -2).abs().amax(dim=0)

    hooks = [module.register_forward_pre_hook(note) for module in linears]
    with torch.no_grad():
        network(*map(torch.from_numpy, sample))
    for hook in hooks:
        hook.remove()
    for module, values in largest.items():
        network.set_submodule(linears[module], _EvenLinear(module, values))


class _EncoderOutputs(nn.Module):
    def __init__(self, network: EncoderNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pieces: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        """Also the first layer's states, which say what a word is about and little of its punctuation."""
        states = self.network.encoder(pieces, output_hidden_states=True).hidden_states
        vectors = self.network.vectors(states[-1], first, last)
        return torch.cat([vectors, self.network.output(vectors)], dim=1), states[1][0][first]


def quantise(network_file: Path, path: Path, operator: str) -> None:
    """Run one kind of operator in 8 bits, which is two to four times as fast."""
    onnxruntime()
    from onnxruntime.quantization import quantize_dynamic

    logging.getLogger().addFilter(lambda record: "pre-processing" not in record.getMessage())
    with atomic_path(path) as partial:
        # The reduced range keeps processors without VNNI from saturating.
        quantize_dynamic(network_file, partial, op_types_to_quantize=[operator], per_channel=True, reduce_range=True)


def export(network: Network, path: Path) -> None:
    compact = copy.deepcopy(network).eval()
    features = torch.zeros(1, 16, network.features[0].in_features)
    if isinstance(network, OverPieces):
        compact.add_module("embedding", _ByteEmbedding(network.embedding.weight, range(len(network.embedding.weight))))
        inputs = {"pieces": torch.ones(1, 16, PIECES, dtype=torch.int64), "features": features}
    else:
        inputs = {"vectors": torch.zeros(1, 16, network.narrow.in_features), "features": features}
    compact.lstm = _SteadyLstm(network.lstm)
    _trace(compact, inputs, ["logits"], {name: {0: "windows", 1: "words"} for name in (*inputs, "logits")}, path)
    quantise(path, path, "LSTM")


def export_encoder(network: EncoderNetwork, speller: Speller, sample: Sequence[Array], width: int, path: Path) -> None:
    """`sample` is the network's input for a typical batch."""
    compact = copy.deepcopy(network).eval()
    _even_out(compact, sample)
    if positions := getattr(compact.encoder.embeddings, "position_embeddings", None):
        reached = range(min(width + _POSITION_OFFSET, len(positions.weight)))
        compact.encoder.embeddings.position_embeddings = _ByteEmbedding(positions.weight, reached)
    table = compact.encoder.get_input_embeddings().weight
    compact.encoder.set_input_embeddings(_ByteEmbedding(table, _pieces_in_use(speller)))
    window = speller.window(speller.spell(["so", "it", "goes"]), True, True)
    inputs = {"pieces": window.pieces[None], "first": window.first, "last": window.last}
    axes = {"pieces": {1: "length"}} | {name: {0: "count"} for name in ("first", "last", "words", "meanings")}
    tensors = {name: torch.from_numpy(values) for name, values in inputs.items()}
    _trace(_EncoderOutputs(compact).eval(), tensors, ["words", "meanings"], axes, path)
    quantise(path, path, "MatMul")


def _pieces_in_use(speller: Speller) -> list[int]:
    """Tokens have no capitals or marks, so a third of a cased vocabulary is never asked for."""
    texts = speller.tokenizer.decode_batch([[piece] for piece in range(speller.tokenizer.get_vocab_size())])
    plain = {piece for piece, text in enumerate(texts) if _may_be_in_a_token(text.removeprefix("##"))}
    whole_words = speller.spell([token for token in map(normalise, texts) if token])
    used = plain.union(speller.frame, whole_words[whole_words >= 0].tolist())
    return [speller.frame.unknown, *sorted(used - {speller.frame.unknown})]


def _may_be_in_a_token(piece: str) -> bool:
    """Part of a character's bytes decodes to the replacement character."""
    letters = piece.removeprefix(" ").replace("'", "", 1).removesuffix("-")
    return (
        not letters
        or "\ufffd" in letters
        or (letters == letters.lower() and len(normalise(f"x{letters}")) > len(letters))
    )


def _trace(
    network: nn.Module, inputs: dict[str, Tensor], outputs: list[str], axes: dict[str, dict[int, str]], path: Path
) -> None:
    names = {"input_names": list(inputs), "output_names": outputs, "dynamic_axes": axes}
    with atomic_path(path) as partial, warnings.catch_warnings(action="ignore"):
        # The tracing exporter keeps an LSTM as one operator, which onnxruntime runs fastest.
        torch.onnx.export(network, tuple(inputs.values()), partial, opset_version=_OPSET, dynamo=False, **names)
