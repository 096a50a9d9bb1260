"""Training a tagger, which needs the extra `train`."""
