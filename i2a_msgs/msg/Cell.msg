# What a world declares about itself.
float64[2] workspace_x
float64[2] workspace_y
string tool
string motion       # who plans the moves
int32[<=1] retries  # the world's own cap on repeats of one skill, if it has one
string[] place_names
geometry_msgs/Point[] places
bool avoids_objects true  # false for a benchmark whose own primitives take no heed of what else is there
bool looks_closer  # the arm carries the main camera, and may bring it close to an object
