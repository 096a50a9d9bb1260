"""`prosodic segment` and `prosodic stream` as a library: read, speakers, score, decide, write and layout."""
