"""What every layer shares: transcripts, labels, errors and files."""
