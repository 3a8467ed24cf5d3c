"""PAN's corpora, file formats and measures."""
