# An object that an ambiguous reference may mean, with a pixel that points at it.
int32 id
string label
int32[2] pixel
geometry_msgs/Point position
