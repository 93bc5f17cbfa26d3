"""From tokens to clauses."""
