"""Scores on cuts that a model has not seen."""
