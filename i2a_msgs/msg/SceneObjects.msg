# What one look found.
string frame_id  # the base frame
SceneObject[] objects
