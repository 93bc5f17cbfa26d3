"""The core's protocols, filled by asking another node."""
