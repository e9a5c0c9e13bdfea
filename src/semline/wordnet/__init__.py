"""WordNet's nouns: its files, senses, ancestry and semantic distance."""
