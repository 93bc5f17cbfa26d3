# One object, in the base frame, in metres and radians.
int32 id
geometry_msgs/Point center  # the centroid of the outline, halfway up
float64 height
float64[] outline           # the outer edge from above: x0, y0, x1, y1, ...
geometry_msgs/Point grasp   # where a suction cup holds best
float64 yaw                 # the direction of the long side
float64 length
float64 width
int32 symmetry              # how often it repeats in a full turn; 0 if it is round
float64[] opening           # the inner edge of a container or frame, as the outline; empty for a solid
float64 floor               # the z at which something put through the opening comes to rest
int32 support               # the id of the object that it lies on or in; 0 for the table
string color
string pattern
string shape
float64 brightness          # 0 for black to 1 for white
int32[4] box                # u0, v0, u1, v1 in the main view, ends excluded
int32[2] pixel              # u, v of a pixel well inside it
string picture              # the name of the picture that shows it; empty if it is on the table
bool metric                 # if false, the geometry is in pixels of that picture
string name                 # an everyday noun; empty where the measured shape says it all
Cavity[] cavities           # the pockets within the opening; empty if it is undivided
float32[] points            # the surface that was seen: x0, y0, z0, x1, ...; empty without depth
