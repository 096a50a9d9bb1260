"""One position a word: what was said and its features, then an LSTM."""

import torch
from torch import Tensor, nn

from prosodic.tagger.heads import SILENCES
from prosodic.tagger.settings import TaggerSettings

_FEATURE_WIDTH = 48
INPUT_LIMIT = 6.0  # of what the LSTM reads; the exported network scales its 8 bits by this


class _Top(nn.Module):
    def __init__(self, settings: TaggerSettings, word_width: int, features: int, logits: int) -> None:
        super().__init__()
        self.one_question, self.width = set(settings.heads.split(",")) <= SILENCES.keys(), logits
        self.features = nn.Sequential(nn.Linear(features, 96), nn.ReLU(), nn.Linear(96, _FEATURE_WIDTH))
        self.dropout = nn.Dropout1d(settings.dropout)
        sizes = word_width + _FEATURE_WIDTH, settings.hidden, settings.lstm_layers
        self.lstm: nn.Module = nn.LSTM(*sizes, batch_first=True, bidirectional=not settings.causal)
        context = settings.hidden * (1 if settings.causal else 2)
        self.output = nn.Sequential(nn.Linear(context + _FEATURE_WIDTH, 128), nn.ReLU(), nn.Linear(128, logits))

    def logits(self, words: Tensor, prosody: Tensor) -> Tensor:
        context, _ = self.lstm(torch.cat([self.dropout(words), prosody], dim=2).clamp(-INPUT_LIMIT, INPUT_LIMIT))
        logits: Tensor = self.output(torch.cat([context, prosody], dim=2))
        if self.one_question:  # all the heads ask the same of a word, so the rarer ones only correct the first
            logits = logits + torch.cat([logits[..., :2] * 0, *[logits[..., :2]] * (self.width // 2 - 1)], dim=2)
        return logits


class OverEncoder(_Top):
    """Corrects a finished encoder's logits by the prosody and the wider context."""

    def __init__(self, settings: TaggerSettings, vector: int, features: int, logits: int) -> None:
        super().__init__(settings, settings.embedding, features, logits)
        self.vector = vector
        self.narrow = nn.Linear(vector + logits, settings.embedding)
        nn.init.zeros_(self.output[-1].weight)

    def forward(self, vectors: Tensor, features: Tensor) -> Tensor:
        return vectors[..., self.vector :] + self.logits(self.narrow(vectors) / 2, self.features(features))


class OverPieces(_Top):
    """A word is the sum of its pieces. Pretrained layers, if any, read those sums together with the features."""

    def __init__(self, settings: TaggerSettings, features: int, logits: int) -> None:
        from transformers import AutoModel, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        # Eager attention trains faster on a CPU; for a few passes, dropout costs more time than it gains.
        options = {"attn_implementation": "eager", "hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        pretrained = AutoModel.from_pretrained(settings.encoder, add_pooling_layer=False, **options)
        table = pretrained.get_input_embeddings().weight.detach()
        if not settings.encoder_layers:
            table = table - table.mean(dim=0)
            table = table @ torch.linalg.svd(table, full_matrices=False).Vh[: settings.embedding].T
            table = table / table.std() / 2
        table[0] = 0
        super().__init__(settings, table.shape[1], features, logits)
        self.embedding = nn.Embedding.from_pretrained(table, bool(settings.encoder_layers), padding_idx=0, sparse=True)
        self.encoder = None
        if settings.encoder_layers:
            pretrained.encoder.layer = pretrained.encoder.layer[: settings.encoder_layers]
            pretrained.set_input_embeddings(None)
            self.encoder = pretrained
            self.into_encoder = nn.Linear(_FEATURE_WIDTH, table.shape[1], bias=False)
            nn.init.zeros_(self.into_encoder.weight)

    def forward(self, pieces: Tensor, features: Tensor) -> Tensor:
        prosody = self.features(features)
        count = (pieces > 0).sum(dim=2, keepdim=True).clamp(min=1).to(prosody.dtype)
        words = self.embedding(pieces).sum(dim=2) / count.sqrt()
        if self.encoder is not None:
            words = self.encoder.embeddings(inputs_embeds=words) + self.into_encoder(prosody)
            for layer in self.encoder.encoder.layer:
                words = layer(words)
        return self.logits(words, prosody)


Network = OverEncoder | OverPieces
