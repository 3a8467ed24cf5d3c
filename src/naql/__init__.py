"""Find copied, rewritten and translated passages."""
