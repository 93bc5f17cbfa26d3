"""Perception on real frames."""
