"""A pretrained encoder over word pieces, which gives a vector and the logits of every head for each word."""

from typing import Any

import torch
from torch import Tensor, nn

from prosodic.tagger.settings import EncoderSettings

_PROSODY_WIDTH = 64


class _Prosody(nn.Module):
    """What a word's features add to the encoder's state and to the word's vector. At first, that is nothing."""

    def __init__(self, features: int, state: int, vector: int) -> None:
        super().__init__()
        self.read = nn.Sequential(nn.Linear(features, 128), nn.GELU(), nn.Linear(128, _PROSODY_WIDTH), nn.GELU())
        self.write, self.widths = nn.Linear(_PROSODY_WIDTH, state + vector, bias=False), [state, vector]
        nn.init.zeros_(self.write.weight)

    def forward(self, features: Tensor) -> list[Tensor]:
        return list(self.write(self.read(features)).split(self.widths, dim=1))


class EncoderNetwork(nn.Module):
    def __init__(self, settings: EncoderSettings, features: int, logits: int) -> None:
        from transformers import AutoConfig, AutoModel, logging

        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        config = AutoConfig.from_pretrained(settings.encoder)
        for name in [name for name in config.to_dict() if "dropout" in name]:
            setattr(config, name, 0.0)  # for a pass or two, dropout costs more time than it gains
        # Eager attention trains faster on a CPU.
        self.encoder = AutoModel.from_pretrained(settings.encoder, config=config, attn_implementation="eager")
        if hasattr(self.encoder, "pooler"):
            self.encoder.pooler = None
        frozen = ("embeddings", *(f"layer.{layer}." for layer in range(settings.frozen_layers)))
        for name, parameter in self.encoder.named_parameters():
            parameter.requires_grad = not any(part in name for part in frozen)
        self.vector = nn.Sequential(nn.Linear(3 * config.hidden_size, settings.vector), nn.GELU())
        self.output = nn.Linear(settings.vector, logits)
        self.prosody = _Prosody(features, config.hidden_size, settings.vector) if features else None
        lowest_trained = f"layer.{min(settings.frozen_layers, config.num_hidden_layers - 1)}"
        self.listener = next(name for name, _ in self.encoder.named_modules() if name.endswith(lowest_trained))

    def read(
        self, pieces: Tensor, first: Tensor, last: Tensor, features: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Each word's vector, and the first layer's states, which say what a word is about.

        A vector is made from the word's first and last piece, and the piece that follows it.
        """
        to_state, to_vector = self.prosody(features) if self.prosody else (0, 0)

        def listen(_: nn.Module, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
            states = inputs[0].flatten(0, 1)
            return states.index_put((last,), states[last] + to_state).view_as(inputs[0]), *inputs[1:]

        with self.encoder.get_submodule(self.listener).register_forward_pre_hook(listen):
            layers = self.encoder(pieces, attention_mask=mask, output_hidden_states=True).hidden_states
        states, (narrow, bend) = layers[-1].flatten(0, 1), self.vector
        return bend(narrow(torch.cat([states[first], states[last], states[last + 1]], dim=1)) + to_vector), layers[1]

    def forward(
        self, pieces: Tensor, first: Tensor, last: Tensor, features: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        logits: Tensor = self.output(self.read(pieces, first, last, features, mask)[0])
        return logits
