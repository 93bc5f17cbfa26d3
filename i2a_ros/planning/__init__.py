"""From an instruction to the text of a program."""
