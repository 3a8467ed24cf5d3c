"""A Report as pages that need nothing but themselves."""
