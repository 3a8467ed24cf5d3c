"""Retrieve, align, accept, attribute."""
