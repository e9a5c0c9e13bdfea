"""The commands' options, apart from their code, so that help appears at once."""
