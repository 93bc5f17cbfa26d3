# One undistorted image, with depth aligned to it if the camera has any.
string name
sensor_msgs/Image rgb
sensor_msgs/Image depth       # 32FC1 metres, 0 where missing; of no size if there is none
float64[<=4] intrinsics       # fx, fy, cx, cy; empty if unknown
geometry_msgs/Pose[<=1] pose  # the optical frame in the base frame; empty if unknown
