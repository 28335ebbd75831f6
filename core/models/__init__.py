"""One interface, one file per model family, one catalog."""
