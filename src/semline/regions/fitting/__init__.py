"""The stages that make the patch embedder, the vocabulary, and senses for BSDS500's segments."""
