"""A campaign of recordings: matching them to runs, finding the cut, windows and features."""
