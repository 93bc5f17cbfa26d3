"""What a move did, as far as the camera and the tool can tell."""
