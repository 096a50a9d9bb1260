"""Everything that touches audio: frames, alignment and recognition."""
