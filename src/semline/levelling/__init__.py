"""Which way is down in a photo, and turning it level."""
