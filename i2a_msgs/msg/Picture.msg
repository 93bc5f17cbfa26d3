# An object or a scene in one or more views, which may have depth and calibration.
string name
View[] views
