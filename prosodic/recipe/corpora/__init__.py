"""One module a corpus, read from its publisher's layout."""
