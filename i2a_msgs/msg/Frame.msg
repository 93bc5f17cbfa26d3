# The views of one moment. Clicks and labels refer to the first.
View[] views
float64 stamp  # seconds, on the camera's own clock
