"""The offline planner: text -> words -> clauses -> readings -> program."""
