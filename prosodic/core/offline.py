"""Libraries that would call home, imported so that they do not."""

import os
from types import ModuleType


def onnxruntime() -> ModuleType:
    """Its telemetry stores a device id and sends reports. It reads the variable on import."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the program had imported it already
    module: ModuleType = onnxruntime
    return module
