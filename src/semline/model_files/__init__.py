"""Find, open and describe model files."""
