"""Put turned pixels into a photo's own file, around all else that it holds."""
