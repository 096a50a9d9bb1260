"""The neural tagger. `runtime` needs only onnxruntime; `network`, `training` and `export` need the extra `train`."""
