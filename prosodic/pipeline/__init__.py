"""`prosodic segment` as a library: from files or words to sentences in any output format."""
