"""One position a word: word pieces and features, an optional pretrained encoder, then a BiLSTM."""

import torch
from torch import Tensor, nn

from prosodic.tagger.inputs import feature_count
from prosodic.tagger.settings import TaggerSettings

_FEATURE_WIDTH = 48


class Network(nn.Module):
    def __init__(self, settings: TaggerSettings, logits: int) -> None:
        from transformers import AutoModel, logging

        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        # Eager attention trains faster on a CPU; for a few passes, dropout costs more time than it gains.
        options = {"attn_implementation": "eager", "hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        pretrained = AutoModel.from_pretrained(settings.encoder, add_pooling_layer=False, **options)
        table = pretrained.get_input_embeddings().weight.detach()
        self.encoder = None
        if settings.encoder_layers:
            pretrained.encoder.layer = pretrained.encoder.layer[: settings.encoder_layers]
            pretrained.set_input_embeddings(None)
            self.encoder = pretrained
            self.into_encoder = nn.Linear(_FEATURE_WIDTH, table.shape[1], bias=False)
            nn.init.zeros_(self.into_encoder.weight)
        else:
            table = table - table.mean(dim=0)
            table = table @ torch.linalg.svd(table, full_matrices=False).Vh[: settings.embedding].T
            table = table / table.std() / 2
        table[0] = 0
        self.embedding = nn.Embedding.from_pretrained(
            table, freeze=self.encoder is not None, padding_idx=0, sparse=True
        )
        self.feature_count = feature_count(settings.copy_window)
        self.features = nn.Sequential(nn.Linear(self.feature_count, 96), nn.ReLU(), nn.Linear(96, _FEATURE_WIDTH))
        self.dropout = nn.Dropout1d(settings.dropout)
        self.lstm = nn.LSTM(
            table.shape[1] + _FEATURE_WIDTH, settings.hidden, settings.lstm_layers, batch_first=True, bidirectional=True
        )
        self.output = nn.Sequential(
            nn.Linear(2 * settings.hidden + _FEATURE_WIDTH, 128), nn.ReLU(), nn.Linear(128, logits)
        )

    def forward(self, pieces: Tensor, features: Tensor) -> Tensor:
        count = (pieces > 0).sum(dim=2, keepdim=True).clamp(min=1)
        words, prosody = self.embedding(pieces).sum(dim=2) / count.sqrt(), self.features(features)
        if self.encoder is not None:
            words = self.encoder.embeddings(inputs_embeds=words) + self.into_encoder(prosody)
            for layer in self.encoder.encoder.layer:
                words = layer(words)
        context, _ = self.lstm(torch.cat([self.dropout(words), prosody], dim=2))
        logits: Tensor = self.output(torch.cat([context, prosody], dim=2))
        return logits
