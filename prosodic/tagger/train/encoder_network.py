"""A pretrained encoder over word pieces, which gives a vector and the logits of every head for each word."""

import torch
from torch import Tensor, nn

from prosodic.tagger.settings import EncoderSettings


class EncoderNetwork(nn.Module):
    def __init__(self, settings: EncoderSettings, logits: int) -> None:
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

    def vectors(self, states: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """From the word's first and last piece, and the piece that follows it."""
        states = states.flatten(0, 1)
        vectors: Tensor = self.vector(torch.cat([states[first], states[last], states[last + 1]], dim=1))
        return vectors

    def forward(self, pieces: Tensor, first: Tensor, last: Tensor, mask: Tensor | None = None) -> Tensor:
        logits: Tensor = self.output(self.vectors(self.encoder(pieces, attention_mask=mask)[0], first, last))
        return logits
