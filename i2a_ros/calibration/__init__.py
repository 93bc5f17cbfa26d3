"""Where the camera is: the marker, the poses that show it, the hand-eye solution and the cell's files."""
