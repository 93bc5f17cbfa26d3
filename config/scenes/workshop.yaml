# Ten objects with some looks in common, for trying out instructions.
table: cloth
objects:
  - {name: red_block, shape: block, color: red, at: [0.33, -0.22], yaw: 15, size: 0.035}
  - {name: blue_block, shape: block, color: blue, at: [0.47, -0.05], yaw: -20, size: 0.05}
  - {name: green_block, shape: block, color: green, at: [0.32, 0.14], yaw: 40, size: 0.042}
  - {name: yellow_cylinder, shape: cylinder, color: yellow, at: [0.45, 0.22], size: 0.04}
  - {name: purple_star, shape: star, color: purple, at: [0.48, -0.27], yaw: 10}
  - {name: pink_heart, shape: heart, color: pink, at: [0.33, -0.04], yaw: 60}
  - {name: orange_triangle, shape: triangle, color: orange, at: [0.36, 0.32], yaw: 25}
  - {name: red_bowl, shape: bowl, color: red, at: [0.65, 0.27]}
  - {name: green_bowl, shape: bowl, color: green, at: [0.65, -0.28]}
  - {name: white_tray, shape: tray, color: white, at: [0.65, 0.0], size: 0.2, length: 0.15}
