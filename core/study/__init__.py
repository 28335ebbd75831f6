"""What a study holds, how it is guessed from a table, and how it is stored."""
