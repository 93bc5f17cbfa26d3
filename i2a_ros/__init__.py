"""Tell a robot arm what to do, in words, pictures or clicks."""
