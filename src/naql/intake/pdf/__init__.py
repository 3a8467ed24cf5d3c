"""PDF: glyphs to lines, lines to paragraphs, and a verdict on every page."""
