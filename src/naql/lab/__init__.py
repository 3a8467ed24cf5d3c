"""Research tools: PAN files and measures, the corpus builder, Siamese networks."""
