"""Make the patch embedder, the vocabulary and BSDS500's senses. It needs torch."""
