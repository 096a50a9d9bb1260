"""What is predicted, for which units, and how it is scored."""
