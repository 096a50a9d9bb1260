"""The shapes and training schedules of taggers and their encoders."""

from dataclasses import dataclass

_ALL_HEADS = "sentence,ending,comma,case,disfluency,reparandum,dialog-act,paragraph,story"


@dataclass(frozen=True)
class EncoderSettings:
    """For fine-tuning a pretrained encoder on words alone."""

    encoder: str = "distilbert/distilroberta-base"  # by hub name or folder
    frozen_layers: int = 1  # from the bottom; each saves time
    vector: int = 256  # the width of what it says of each word
    heads: str = _ALL_HEADS
    words: int = 6_000_000  # seen in all
    max_passes: int = 3  # but no more than this many times the training data
    round_words: int = 150_000  # between checkpoints
    width: int = 128  # word pieces in a window
    margin: int = 16  # of which these, at each side, are only context when predicting
    batch: int = 12  # windows of full width
    learning_rate: float = 1e-3
    encoder_rate: float = 1.2e-4
    degradation: float = 0.5  # how often words are spoiled and speakers merged, from 0 to 1
    seed: int = 0


@dataclass(frozen=True)
class TaggerSettings:
    """The defaults are those of conf/tagger/large.conf."""

    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"  # a BERT-style model, by hub name or folder
    encoder_layers: int = 8  # 0 keeps only its word pieces and their embeddings
    embedding: int = 128  # the width of a word, when there are no encoder layers
    hidden: int = 128
    lstm_layers: int = 1
    dropout: float = 0.0  # of whole words
    heads: str = _ALL_HEADS
    causal: bool = False  # read nothing after a word's end, for live use
    include: str = ""  # of the features that it would read, only these groups or names
    exclude: str = ""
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
    sampled_words: int = 2_400_000  # that a teacher or a finished encoder reads
    taught_from: float = 0.0  # the share of the training that passes before a teacher joins in
    dev_words: int = 200_000  # from each dev set
    teacher_share: float = 0.7  # of the target, where there is both a label and a teacher
    seed: int = 0
