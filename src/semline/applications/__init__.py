"""What lines are good for: horizons, levelling and simplified pictures."""
