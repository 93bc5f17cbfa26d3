"""Seeded tasks on the simulated tabletop, scored by the simulator's truth."""
