"""What differs between languages: one module each."""
