# The pixel of the camera's main view that an instruction means by {name}.
string name
float64 u
float64 v
