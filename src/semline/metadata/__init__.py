"""Patch, in a photo's metadata, only what turning it changes. All other bytes stay."""
