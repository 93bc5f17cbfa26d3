"""Simulated worlds that stand in for an arm and a camera."""
