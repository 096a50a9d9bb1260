"""The shipped model against a three-layer XLM-R encoder, both under onnxruntime on one thread.

The encoder has random weights, which take as long as trained ones, and a small vocabulary, which costs no time.
It is charged only for its network, on windows that do not overlap; we are charged for everything.
"""

import io
import time
import warnings

import numpy as np
import onnxruntime

from prosodic import Segmenter, Transcript

WINDOW, WINDOWS = 512, 12


def compare(words: Transcript) -> dict[str, float]:
    """Words a CPU second."""
    import torch
    from transformers import AutoTokenizer, XLMRobertaConfig, XLMRobertaForTokenClassification

    sample = words.word[:5000].tolist()
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/xlm-roberta-base", model_max_length=10**9)
    pieces = len(tokenizer.tokenize(" ".join(sample))) / len(sample)
    shape = XLMRobertaConfig(vocab_size=1000, num_hidden_layers=3, max_position_embeddings=WINDOW + 2)
    window, exported = np.full((1, WINDOW), 5), io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        network = XLMRobertaForTokenClassification(shape).eval()
        torch.onnx.export(network, (torch.from_numpy(window),), exported, input_names=["ids"], dynamo=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, segmenter = onnxruntime.InferenceSession(exported.getvalue(), options), Segmenter()

    def rate(work, count: float) -> float:
        work()
        started = time.process_time()
        work()
        return count / (time.process_time() - started)

    return {
        "prosodic": rate(lambda: segmenter.segment(words.take(slice(None))), len(words)),
        "XLM-R": rate(lambda: [session.run(None, {"ids": window}) for _ in range(WINDOWS)], WINDOW * WINDOWS / pieces),
    }
