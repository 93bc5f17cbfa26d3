# Model-written, with no sight of the planners.
scene: ../scenes/workshop.yaml
cases:
  - say: "Put the blue block in the red bowl."
    expect: [{item: blue_block, into: red_bowl}]
  - say: "could you pop the heart onto the tray for me?"
    expect: [{item: pink_heart, into: white_tray}]
  - say: "star -> green bowl"
    expect: [{item: purple_star, into: green_bowl}]
  - say: "STACK THE RED CUBE ON THE BLUE CUBE"
    expect: [{item: red_block, onto: blue_block}]
  - say: "Rotate the triangle 45 degrees"
    expect: [{item: orange_triangle, turned: 45}]
  - say: "put {a} into {b}"
    photos: {a: orange_triangle}
    clicks: {b: green_bowl}
    expect: [{item: orange_triangle, into: green_bowl}]
  - say: "Swap the red block and the green block."
    expect: [{item: red_block, at: [0.32, 0.14]}, {item: green_block, at: [0.33, -0.22]}]
  - say: "all the blocks go in the tray"
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "Pick up the yellow cylinder and drop it in the green bowl"
    expect: [{item: yellow_cylinder, into: green_bowl}]
  - say: "I'd like the purple one in the red bowl, please."
    expect: [{item: purple_star, into: red_bowl}]
  - say: "move the smallest cube to the white tray"
    expect: [{item: red_block, into: white_tray}]
  - say: "Move {this} over to {here}."
    clicks: {this: green_block, here: [0.45, 0.08]}
    expect: [{item: green_block, at: [0.45, 0.08]}]
  - say: "Place the cylinder to the left of the red block"
    expect: [{item: yellow_cylinder, beside: red_block, side: left}]
  - say: "give the heart a quarter turn counterclockwise"
    expect: [{item: pink_heart, turned: -90}]
  - say: "Sort the red and green blocks into the bowls of the same colour."
    expect: [{item: red_block, into: red_bowl}, {item: green_block, into: green_bowl}]
  - say: "put teh green block in the red bowl"
    expect: [{item: green_block, into: red_bowl}]
  - say: "First put the star on the tray, then the triangle, and finally the cylinder."
    expect: [{item: purple_star, into: white_tray}, {item: orange_triangle, into: white_tray}, {item: yellow_cylinder, into: white_tray}]
  - say: "This is a dax: {a}. Put the dax in the green bowl."
    photos: {a: pink_heart}
    expect: [{item: pink_heart, into: green_bowl}]
  - say: "Every block except the blue one should go into the green bowl"
    expect: [{item: red_block, into: green_bowl}, {item: green_block, into: green_bowl}]
  - say: "push the blue block 10 cm to the right"
    expect: [{item: blue_block, at: [0.47, 0.05]}]
  - say: "Hi! Can you set the yellow thing on top of the biggest block? Thanks :)"
    expect: [{item: yellow_cylinder, onto: blue_block}]
  - say: "both the star and the heart in the red bowl pls"
    expect: [{item: purple_star, into: red_bowl}, {item: pink_heart, into: red_bowl}]
  - say: "Put the red block in the tray and then put it back where it was."
    expect: [{item: red_block, at: [0.33, -0.22]}]
  - say: "turn {a} by 30°"
    clicks: {a: blue_block}
    expect: [{item: blue_block, turned: 30}]
  - say: "Take the triangle to the bowl on the left."
    expect: [{item: orange_triangle, into: green_bowl}]
  - say: "build a tower: blue at the bottom, green in the middle, red on top"
    expect: [{item: green_block, onto: blue_block}, {item: red_block, onto: green_block}]
  - say: "Move the heart to [0.50, 0.35]"
    expect: [{item: pink_heart, at: [0.50, 0.35]}]
  - say: "grab the block closest to the star and stick it in the red bowl"
    expect: [{item: red_block, into: red_bowl}]
  - say: "Before you put the heart in the tray, put the cylinder in the red bowl."
    expect: [{item: yellow_cylinder, into: red_bowl}, {item: pink_heart, into: white_tray}]
  - say: "Find the object in this photo {pic} and leave it on the tray"
    photos: {pic: yellow_cylinder}
    expect: [{item: yellow_cylinder, into: white_tray}]
  - say: "red block next to the cylinder"
    expect: [{item: red_block, beside: yellow_cylinder}]
  - say: "Sweep the star into the empty space at (0.38, -0.35)."
    expect: [{item: purple_star, at: [0.38, -0.35]}]
  - say: "Into the green bowl, put the blue cube."
    expect: [{item: blue_block, into: green_bowl}]
  - say: "spin the pink heart 180"
    expect: [{item: pink_heart, turned: 180}]
  - say: "Gather up the three flat shapes and put them on the tray."
    expect: [{item: purple_star, into: white_tray}, {item: pink_heart, into: white_tray}, {item: orange_triangle, into: white_tray}]
  - say: "{a} on top of {b}"
    photos: {a: red_block, b: green_block}
    expect: [{item: red_block, onto: green_block}]
  - say: "Let's call the yellow cylinder a blicket. Now move the blicket into the red bowl."
    expect: [{item: yellow_cylinder, into: red_bowl}]
  - say: "the star and the triangle need to trade places"
    expect: [{item: purple_star, at: [0.36, 0.32]}, {item: orange_triangle, at: [0.48, -0.27]}]
  - say: "Put the two smaller blocks in the red bowl"
    expect: [{item: red_block, into: red_bowl}, {item: green_block, into: red_bowl}]
  - say: "Would you mind placing the cylinder in whichever bowl is nearest to it?"
    expect: [{item: yellow_cylinder, into: red_bowl}]
  - say: "heart in green bowl, star in red bowl, triangle on tray"
    expect: [{item: pink_heart, into: green_bowl}, {item: purple_star, into: red_bowl}, {item: orange_triangle, into: white_tray}]
  - say: "drop the orange triangle right there {spot}"
    clicks: {spot: [0.42, -0.15]}
    expect: [{item: orange_triangle, at: [0.42, -0.15]}]
  - say: "Twist the green cube 20 degrees anti-clockwise."
    expect: [{item: green_block, turned: -20}]
  - say: "put the block that's not red or green in the tray"
    expect: [{item: blue_block, into: white_tray}]
  - say: "After moving the star to the green bowl, stack the green block on the blue one."
    expect: [{item: purple_star, into: green_bowl}, {item: green_block, onto: blue_block}]
  - say: "Slide the red cube 8cm left"
    expect: [{item: red_block, at: [0.33, -0.30]}]
  - say: "the rightmost block belongs in the green bowl"
    expect: [{item: green_block, into: green_bowl}]
  - say: "Put these two, {a} and {b}, in the tray."
    clicks: {a: purple_star, b: green_block}
    expect: [{item: purple_star, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "plz put the yelow cylinder on the tray"
    expect: [{item: yellow_cylinder, into: white_tray}]
  - say: "Lay the heart down just right of the blue block."
    expect: [{item: pink_heart, beside: blue_block, side: right}]
  - say: "Rotate each of the blocks by 15 degrees."
    expect: [{item: red_block, turned: 15}, {item: blue_block, turned: 15}, {item: green_block, turned: 15}]
  - say: "See the orange piece? Put it in the red bowl."
    expect: [{item: orange_triangle, into: red_bowl}]
  - say: "clear everything that isn't a block onto the tray"
    expect: [{item: yellow_cylinder, into: white_tray}, {item: purple_star, into: white_tray}, {item: pink_heart, into: white_tray}, {item: orange_triangle, into: white_tray}]
  - say: "{a} is a wug and {b} is a zup. put the wug in the zup"
    photos: {a: blue_block, b: red_bowl}
    expect: [{item: blue_block, into: red_bowl}]
  - say: "Transfer the medium-sized cube to the right-hand bowl."
    expect: [{item: green_block, into: red_bowl}]
  - say: "move the triangle to x=0.45, y=0.08 and rotate it 90 degrees"
    expect: [{item: orange_triangle, at: [0.45, 0.08], turned: 90}]
  - say: "Put the block to the left of the heart, the little red one, into the green bowl."
    expect: [{item: red_block, into: green_bowl}]
  - say: "Leave the star alone, just put the heart in the red bowl"
    expect: [{item: pink_heart, into: red_bowl}]
  - say: "1. blue block to tray 2. red block to green bowl 3. cylinder to red bowl"
    expect: [{item: blue_block, into: white_tray}, {item: red_block, into: green_bowl}, {item: yellow_cylinder, into: red_bowl}]
  - say: "switch {a} with {b} please"
    clicks: {a: yellow_cylinder, b: pink_heart}
    expect: [{item: yellow_cylinder, at: [0.33, -0.04]}, {item: pink_heart, at: [0.45, 0.22]}]
  - say: "I want the red cube sitting directly south of the green cube."
    expect: [{item: red_block, beside: green_block, side: south}]
  - say: "toss the star in the bowl thats furthest from it"
    expect: [{item: purple_star, into: red_bowl}]
  - say: "Put the cylinder in the green bowl, put the heart on the tray, and afterwards return the cylinder to its original spot."
    expect: [{item: pink_heart, into: white_tray}, {item: yellow_cylinder, at: [0.45, 0.22]}]
  - say: "Fill the red bowl with the triangle and the small red cube"
    expect: [{item: orange_triangle, into: red_bowl}, {item: red_block, into: red_bowl}]
  - say: "nudge the green block 5 centimeters toward the front"
    expect: [{item: green_block, at: [0.37, 0.14]}]
  - say: "Can the thing that looks like {a} go next to the blue block?"
    photos: {a: orange_triangle}
    expect: [{item: orange_triangle, beside: blue_block}]
  - say: "Take the largest block. Put it in the green bowl. That's all."
    expect: [{item: blue_block, into: green_bowl}]
  - say: "star: rotate 25 deg ccw"
    expect: [{item: purple_star, turned: -25}]
  - say: "Blocks in the tray; flat shapes stay put; cylinder in the green bowl."
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}, {item: green_block, into: white_tray}, {item: yellow_cylinder, into: green_bowl}]
  - say: "pick up the green block and put it in the matching bowl"
    expect: [{item: green_block, into: green_bowl}]
  - say: "Stack all three cubes from largest to smallest, with the largest staying where it is as the base."
    expect: [{item: green_block, onto: blue_block}, {item: red_block, onto: green_block}]
  - say: "push the cylinder until it gets to {p}"
    clicks: {p: [0.45, 0.10]}
    expect: [{item: yellow_cylinder, at: [0.45, 0.10]}]
  - say: "Put the pink one in the green bowl and the purple one too"
    expect: [{item: pink_heart, into: green_bowl}, {item: purple_star, into: green_bowl}]
  - say: "ok robot, bring the leftmost cube over to the tray"
    expect: [{item: red_block, into: white_tray}]
  - say: "The triangle goes in the green bowl, not the red one."
    expect: [{item: orange_triangle, into: green_bowl}]
  - say: "balance the heart on the big blue cube"
    expect: [{item: pink_heart, onto: blue_block}]
  - say: "Turn the heart and the triangle ninety degrees clockwise."
    expect: [{item: pink_heart, turned: 90}, {item: orange_triangle, turned: 90}]
  - say: "all cubes apart from {a} into the red bowl"
    photos: {a: green_block}
    expect: [{item: red_block, into: red_bowl}, {item: blue_block, into: red_bowl}]
  - say: "A fep is a star-shaped piece. Please place the fep on the white tray."
    expect: [{item: purple_star, into: white_tray}]
  - say: "put the red block whre the cylinder is, but move the cylinder to the tray first"
    expect: [{item: yellow_cylinder, into: white_tray}, {item: red_block, at: [0.45, 0.22]}]
  - say: "Whatever is nearest the green bowl, put it in there."
    expect: [{item: purple_star, into: green_bowl}]
  - say: "Position the green cube on the north side of the purple star"
    expect: [{item: green_block, beside: purple_star, side: north}]
  - say: "get the star, heart and red block... put them all in the tray!!"
    expect: [{item: purple_star, into: white_tray}, {item: pink_heart, into: white_tray}, {item: red_block, into: white_tray}]
  - say: "In this one {c} I want the yellow cylinder."
    clicks: {c: green_bowl}
    expect: [{item: yellow_cylinder, into: green_bowl}]
  - say: "Exchange the positions of the biggest and smallest blocks"
    expect: [{item: blue_block, at: [0.33, -0.22]}, {item: red_block, at: [0.47, -0.05]}]
  - say: "Put the blue block on the tray, then put the red block on top of that block."
    expect: [{item: blue_block, into: white_tray}, {item: red_block, onto: blue_block}]
  - say: "shove the triangle 0.1 m south"
    expect: [{item: orange_triangle, at: [0.46, 0.32]}]
  - say: "My kid left the heart lying out again, so when you get a sec please tidy it away into the red bowl."
    expect: [{item: pink_heart, into: red_bowl}]
  - say: "put the shape to the right of the cylinder in the tray"
    expect: [{item: orange_triangle, into: white_tray}]
  - say: "Carry {a} to {p}, then turn it 60 degrees."
    photos: {a: pink_heart}
    clicks: {p: [0.50, 0.10]}
    expect: [{item: pink_heart, at: [0.50, 0.10], turned: 60}]
  - say: "Red Block In Green Bowl & Green Block In Red Bowl"
    expect: [{item: red_block, into: green_bowl}, {item: green_block, into: red_bowl}]
  - say: "rotate the blue blok 40 degrees, then put the star beside it"
    expect: [{item: blue_block, turned: 40}, {item: purple_star, beside: blue_block}]
  - say: "Move the two objects closest to the red bowl into it."
    expect: [{item: yellow_cylinder, into: red_bowl}, {item: orange_triangle, into: red_bowl}]
  - say: "Don't touch the blue block. The other two blocks can go on the tray."
    expect: [{item: red_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "anything yellow or orange goes to the left bowl"
    expect: [{item: yellow_cylinder, into: green_bowl}, {item: orange_triangle, into: green_bowl}]
  - say: "put the block nearest {p} in the bowl that isn't green"
    clicks: {p: [0.27, 0.22]}
    expect: [{item: green_block, into: red_bowl}]
  - say: "Temporarily park the star and the green cube on the tray, drop the triangle in the red bowl, then put the first two back."
    expect: [{item: orange_triangle, into: red_bowl}, {item: purple_star, at: [0.48, -0.27]}, {item: green_block, at: [0.32, 0.14]}]
  - say: "make it so the green block has the red block on top of it"
    expect: [{item: red_block, onto: green_block}]
  - say: "Put the heart in the green bowl. Do the same with the cylinder. Finally, turn the star 30 degrees to the right."
    expect: [{item: pink_heart, into: green_bowl}, {item: yellow_cylinder, into: green_bowl}, {item: purple_star, turned: 30}]
  - say: "sweep both the red block and the heart 6 cm towards the back of the table"
    expect: [{item: red_block, at: [0.27, -0.22]}, {item: pink_heart, at: [0.27, -0.04]}]
