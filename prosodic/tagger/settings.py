"""The tagger's shape and training schedule. The defaults are the large model's."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TaggerSettings:
    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"  # a BERT-style model, by hub name or folder
    encoder_layers: int = 8  # 0 keeps only its word pieces and their embeddings
    embedding: int = 128  # their width, when there are no encoder layers
    hidden: int = 128
    lstm_layers: int = 1
    dropout: float = 0.0  # of whole words
    heads: str = "sentence,ending,comma,case,disfluency,reparandum,dialog-act"
    given_sentences: bool = False  # read the conversation sentence by sentence, to classify true segments
    copy_window: int = 0  # how many words away a repeated word is pointed out, to find repairs
    words: int = 5_000_000  # seen in all
    max_passes: int = 6  # but no more than this many times the training data
    round_words: int = 250_000  # between checkpoints
    width: int = 80  # words in a window
    margin: int = 12  # of which these, at each side, are only context when predicting
    batch: int = 12
    learning_rate: float = 1.5e-3
    encoder_rate: float = 2e-4
    degradation: float = 0.5  # how often evidence is spoiled or dropped, from 0 to 1
    teacher_share: float = 0.7  # of the target, where there is both a label and a teacher
    seed: int = 0
