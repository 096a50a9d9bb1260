"""An ONNX file as a function."""

from collections.abc import Callable
from pathlib import Path

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError
from prosodic.core.files import read_bytes
from prosodic.core.offline import onnxruntime

Run = Callable[[str, dict[str, Array]], Array]  # from an output's name and the inputs to that output


def load_network(path: Path) -> Run:
    """It runs on the calling thread alone: windows, not operators, are what we share among cores."""
    runtime, content = onnxruntime(), read_bytes(path)  # as bytes, a model can name no other file
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    try:
        session = runtime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # it has no exception class of its own to catch
        raise _explained(error, path) from None

    def run(output: str, inputs: dict[str, Array]) -> Array:
        try:
            result: Array = session.run([output], inputs)[0]
        except Exception as error:
            raise _explained(error, path) from None
        return result

    return run


def _explained(error: Exception, path: Path) -> Exception:
    if isinstance(error, MemoryError) or "alloc" in str(error).lower():
        return MemoryError()
    return InputError(f"the tagger is damaged ({error})", "Copy or train it again.", path=path)
