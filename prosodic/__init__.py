"""Sentences, disfluencies, dialog acts and topics from words and how they were said."""

__version__ = "0.1.0"
