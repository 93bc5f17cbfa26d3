# A node's sign of life. It has no stamp: the listener times it on its own clock.
uint64 session  # drawn anew each time the node starts
