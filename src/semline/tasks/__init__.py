"""What each task gives a training: its samples, losses and Lightning module."""
