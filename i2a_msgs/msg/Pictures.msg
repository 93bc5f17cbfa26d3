# The pictures that belong to a world's present task.
Picture[] pictures
