"""From a skill to joint trajectories and tool commands."""
