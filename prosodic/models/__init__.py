"""Classifiers and sequence models for any number of classes. They see arrays, never corpora."""
