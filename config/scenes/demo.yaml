# The scene of `i2a run` without --scene.
table: wood
objects:
  - {name: green_bowl, shape: bowl, color: green, at: [0.55, 0.20]}
  - {name: blue_tray, shape: tray, color: blue, at: [0.62, -0.24], size: 0.14}
  - {name: red_block, shape: block, color: red, at: [0.43, -0.15], yaw: 20}
  - {name: blue_block, shape: block, color: blue, at: [0.36, 0.08], yaw: -15}
  - {name: yellow_star, shape: star, color: yellow, at: [0.60, -0.02], yaw: 10}
  - {name: purple_triangle, shape: triangle, color: purple, at: [0.38, 0.27], yaw: 35}
