"""From clauses to a program."""
