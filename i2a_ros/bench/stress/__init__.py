"""Hard scenes, in which `succeeded` must be true and the arm must hit nothing."""
