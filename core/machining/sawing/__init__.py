"""Band-saw advice from published charts and from a shop's own cuts."""
