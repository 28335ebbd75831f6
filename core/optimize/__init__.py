"""Candidate settings and the best trade-offs among them."""
