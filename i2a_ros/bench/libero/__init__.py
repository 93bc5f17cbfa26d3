"""LIBERO and LIBERO-PRO. The benchmark poses as a robot, and all the rest is what a robot runs."""
