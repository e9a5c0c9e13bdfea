"""The torch networks and their files."""
