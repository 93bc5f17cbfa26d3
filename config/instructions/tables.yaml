# Tables of scans from the YCB Object and Model Set, by the names of their folders under --path.
kitchen:
  robot: ur5e
  objects:
    - {name: tray, shape: tray, color: blue, at: [0.58, 0.24], size: 0.22, length: 0.28, height: 0.03}
    - {scan: bowl, at: [0.63, -0.25]}
    - {scan: banana, at: [0.36, -0.27], yaw: 20}
    - {scan: orange, at: [0.32, -0.05]}
    - {scan: pear, at: [0.47, -0.06], yaw: 70}
    - {scan: strawberry, at: [0.34, 0.11]}
    - {scan: gelatin_box, at: [0.33, 0.29], yaw: 15}
    - {scan: sponge, at: [0.64, -0.02], yaw: 80}
playroom:
  robot: ur5e
  table: cloth
  objects:
    - {name: tray, shape: tray, color: white, at: [0.58, -0.24], size: 0.22, length: 0.28, height: 0.03}
    - {scan: bowl, at: [0.62, 0.26]}
    - {scan: tennis_ball, at: [0.33, -0.25]}
    - {scan: baseball, at: [0.35, 0.27]}
    - {scan: rubiks_cube, at: [0.34, 0.0], yaw: 30}
    - {scan: foam_brick, at: [0.5, 0.08], yaw: -20}
    - {scan: banana, at: [0.65, 0.02], yaw: -10}
workbench:
  robot: fr3
  table: plain
  objects:
    - {name: tray, shape: tray, color: green, at: [0.58, 0.24], size: 0.22, length: 0.28, height: 0.03}
    - {scan: bowl, at: [0.62, -0.26]}
    - {scan: scissors, at: [0.35, -0.26], yaw: 10}
    - {scan: medium_clamp, at: [0.35, -0.02], yaw: 40}
    - {scan: foam_brick, at: [0.33, 0.28], yaw: 60}
    - {scan: golf_ball, at: [0.5, -0.08]}
    - {scan: strawberry, at: [0.65, -0.02]}
pantry:
  robot: fr3
  objects:
    - {name: tray, shape: tray, color: gray, at: [0.58, -0.24], size: 0.22, length: 0.28, height: 0.03}
    - {scan: plate, at: [0.6, 0.24]}
    - {scan: b_cups, at: [0.33, -0.28]}
    - {scan: c_cups, at: [0.33, -0.1]}
    - {scan: banana, at: [0.34, 0.24], yaw: 5}
    - {scan: pear, at: [0.45, 0.03], yaw: 100}
    - {scan: strawberry, at: [0.62, -0.01]}
