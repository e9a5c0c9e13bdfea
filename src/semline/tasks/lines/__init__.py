"""Training SLNet and GridNet."""
