"""Models that learn from recordings, and what they show."""
