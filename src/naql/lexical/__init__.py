"""The word channel: evidence from shared words, with no model."""
