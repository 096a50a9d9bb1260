"""Each shipped model against an XLM-R encoder of base width, both under onnxruntime on one thread.

The encoder has random weights, which take as long as trained ones, and a small vocabulary, which costs no time.
It is charged only for its network, on windows that do not overlap; we are charged for everything.
"""

import io
import time
import warnings

import numpy as np
import onnxruntime
from measure import heading, show

from prosodic import Segmenter, Transcript

WINDOW, WINDOWS = 512, 6
PEER_LAYERS = {"fast": 3, "default": 12}
WORDS = {"fast": 100_000, "default": 15_000}


def microseconds(work, count: float) -> float:
    work()
    started = time.process_time()
    work()
    return 1e6 * (time.process_time() - started) / count


def peer_time(layers: int, pieces_a_word: float) -> float:
    import torch
    from transformers import XLMRobertaConfig, XLMRobertaForTokenClassification

    shape = XLMRobertaConfig(vocab_size=1000, num_hidden_layers=layers, max_position_embeddings=WINDOW + 2)
    window, exported = np.full((1, WINDOW), 5), io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        network = XLMRobertaForTokenClassification(shape).eval()
        torch.onnx.export(network, (torch.from_numpy(window),), exported, input_names=["ids"], dynamo=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(exported.getvalue(), options)
    words = WINDOW * WINDOWS / pieces_a_word
    return microseconds(lambda: [session.run(None, {"ids": window}) for _ in range(WINDOWS)], words)


def our_time(model: str, words: Transcript) -> float:
    segmenter = Segmenter(model, jobs=1)
    return microseconds(lambda: segmenter.segment(words.take(slice(None))), len(words))


def run(words: Transcript) -> None:
    from transformers import AutoTokenizer

    sample = words.word[:5000].tolist()
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/xlm-roberta-base", model_max_length=10**9)
    pieces_a_word = len(tokenizer.tokenize(" ".join(sample))) / len(sample)
    heading("model", "µs a word", "layers of XLM-R", "µs a word", "ratio")
    for model, layers in PEER_LAYERS.items():
        ours, theirs = our_time(model, words.take(slice(WORDS[model]))), peer_time(layers, pieces_a_word)
        show(model, f"{ours:.1f}", layers, f"{theirs:.0f}", f"{theirs / ours:.1f}")
