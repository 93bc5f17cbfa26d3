"""From typed text to the tokens that the rules read."""
