"""Everyday objects, from a folder of scans, on the simulated table."""
