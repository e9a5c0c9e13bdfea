"""Put turned pixels into a photo's own file, around everything else that it holds."""
