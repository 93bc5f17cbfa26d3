# The picture that an instruction means by {name}.
string name
sensor_msgs/Image image
