# The scene of `make demo`. The duck, the ball and the mug come with PyBullet; tools/make_objects.py makes the rest.
table: wood
objects:
  - {name: bowl, mesh: ../objects/bowl.glb, at: [0.43, 0.27], mass: 0.3}
  - {name: plate, mesh: ../objects/plate.glb, at: [0.55, -0.22], mass: 0.4}
  - {name: duck, mesh: package://pybullet_data/duck.obj, up: y, size: 0.09, at: [0.38, -0.05], yaw: 70, mass: 0.04}
  - {name: banana, mesh: ../objects/banana.glb, at: [0.64, 0.07], yaw: -25, mass: 0.12}
  - {name: apple, mesh: ../objects/apple.glb, at: [0.66, 0.29], mass: 0.15}
  - {name: ball, mesh: package://pybullet_data/soccerball.obj, size: 0.07, at: [0.33, -0.26], mass: 0.05}
  - {name: mug, mesh: package://pybullet_data/objects/mug.obj, color: blue, size: 0.11, at: [0.46, 0.09], yaw: 150, mass: 0.25}
