"""Translation, sentence by sentence, with offsets kept."""
