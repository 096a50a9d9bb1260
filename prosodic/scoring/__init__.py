"""Label transfer, metrics and significance."""
