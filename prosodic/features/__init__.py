"""Prosodic and lexical features, one row a word."""
