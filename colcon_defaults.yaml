# colcon does not look inside one package for another, so i2a_msgs is named here.
build: &both
  base-paths: [., i2a_msgs]
test: *both
list: *both
graph: *both
