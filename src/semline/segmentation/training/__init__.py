"""The edge network, and its training on people's boundaries. It needs torch."""
