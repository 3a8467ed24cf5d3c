"""Folding, words, sentences and languages: offsets into an untouched text."""
