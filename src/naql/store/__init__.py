"""The catalogue and its shards."""
