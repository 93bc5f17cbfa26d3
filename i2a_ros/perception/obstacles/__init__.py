"""All that the camera shows and is not an object, as prisms that the arm must not touch."""
