# Model-written, with no sight of the planners.
scene: ../scenes/workshop.yaml
cases:
  - say: "Drop the purple star in the red bowl."
    expect: [{item: purple_star, into: red_bowl}]
  - say: "could you grab the yellow cylinder and stick it in the tray for me?"
    expect: [{item: yellow_cylinder, into: white_tray}]
  - say: "heart -> green bowl"
    expect: [{item: pink_heart, into: green_bowl}]
  - say: "PUT THE BLUE CUBE IN THE RED BOWL"
    expect: [{item: blue_block, into: red_bowl}]
  - say: "The orange triangle belongs in the white tray."
    expect: [{item: orange_triangle, into: white_tray}]
  - say: "pick up the gren block and place it inside the red bowl"
    expect: [{item: green_block, into: red_bowl}]
  - say: "Hi! I'd like the purple one in the green bowl, thanks."
    expect: [{item: purple_star, into: green_bowl}]
  - say: "Into the bowl on the right, place the heart-shaped piece."
    expect: [{item: pink_heart, into: red_bowl}]
  - say: "transfer the red cube to the rectangular container"
    expect: [{item: red_block, into: white_tray}]
  - say: "Use the suction cup to lift the triangle off the table and release it in the left bowl."
    expect: [{item: orange_triangle, into: green_bowl}]
  - say: "put the biggest block in the green bowl"
    expect: [{item: blue_block, into: green_bowl}]
  - say: "Find the smallest of the three cubes and put it on the tray."
    expect: [{item: red_block, into: white_tray}]
  - say: "The medium-sized block goes in the red bowl"
    expect: [{item: green_block, into: red_bowl}]
  - say: "move the rightmost block into the leftmost bowl"
    expect: [{item: green_block, into: green_bowl}]
  - say: "Take whatever is closest to the red bowl and drop it in there."
    expect: [{item: yellow_cylinder, into: red_bowl}]
  - say: "put the block nearest the star into the tray"
    expect: [{item: red_block, into: white_tray}]
  - say: "Place the block that's to the left of the heart, the small one, in the red bowl."
    expect: [{item: red_block, into: red_bowl}]
  - say: "Which block is farthest from the green bowl? Put that one in the tray."
    expect: [{item: green_block, into: white_tray}]
  - say: "the thing between the red block and the green block should go in the red bowl"
    expect: [{item: pink_heart, into: red_bowl}]
  - say: "Put the block directly in front of the heart into the green bowl."
    expect: [{item: blue_block, into: green_bowl}]
  - say: "put the cylinder in whichever bowl is closer to it"
    expect: [{item: yellow_cylinder, into: red_bowl}]
  - say: "Grab the piece in the top right of the image, the orange one, and load it onto the tray"
    expect: [{item: orange_triangle, into: white_tray}]
  - say: "Put all the blocks in the tray."
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "both the star and the heart into the green bowl pls"
    expect: [{item: purple_star, into: green_bowl}, {item: pink_heart, into: green_bowl}]
  - say: "Move every block except the blue one to the red bowl."
    expect: [{item: red_block, into: red_bowl}, {item: green_block, into: red_bowl}]
  - say: "put the cubes that aren't red on the tray"
    expect: [{item: blue_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "Collect the two smallest blocks in the green bowl."
    expect: [{item: red_block, into: green_bowl}, {item: green_block, into: green_bowl}]
  - say: "Kit the tray with the cylinder, the triangle, and the red block."
    expect: [{item: yellow_cylinder, into: white_tray}, {item: orange_triangle, into: white_tray}, {item: red_block, into: white_tray}]
  - say: "Sort the red and green blocks into the bowls by colour."
    expect: [{item: red_block, into: red_bowl}, {item: green_block, into: green_bowl}]
  - say: "For each bowl, put the block of the same color in it."
    expect: [{item: red_block, into: red_bowl}, {item: green_block, into: green_bowl}]
  - say: "star in the red bowl, triangle in the green one, cylinder on the tray"
    expect: [{item: purple_star, into: red_bowl}, {item: orange_triangle, into: green_bowl}, {item: yellow_cylinder, into: white_tray}]
  - say: "Put the heart and the star in the red and green bowls respectively."
    expect: [{item: pink_heart, into: red_bowl}, {item: purple_star, into: green_bowl}]
  - say: "Leave the red block alone, but put the other two blocks in the tray."
    expect: [{item: blue_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "put the star in the bowl that is not green"
    expect: [{item: purple_star, into: red_bowl}]
  - say: "Anything yellow or pink goes into the tray."
    expect: [{item: yellow_cylinder, into: white_tray}, {item: pink_heart, into: white_tray}]
  - say: "Put everything to the right of the green block into the tray, except the bowl."
    expect: [{item: yellow_cylinder, into: white_tray}, {item: orange_triangle, into: white_tray}]
  - say: "Stack the red block on the blue block."
    expect: [{item: red_block, onto: blue_block}]
  - say: "set the cylinder down on top of the largest cube, gently"
    expect: [{item: yellow_cylinder, onto: blue_block}]
  - say: "Build a tower: blue block at the bottom, green in the middle, red on top."
    expect: [{item: green_block, onto: blue_block}, {item: red_block, onto: green_block}]
  - say: "stack all three blocks from largest to smallest"
    expect: [{item: green_block, onto: blue_block}, {item: red_block, onto: green_block}]
  - say: "Can you balance the pink heart on the blue cube?"
    expect: [{item: pink_heart, onto: blue_block}]
  - say: "green block onto blue block, then the cylinder on top of that"
    expect: [{item: green_block, onto: blue_block}, {item: yellow_cylinder, onto: green_block}]
  - say: "Pick the leftmost block and plce it on the rightmost block."
    expect: [{item: red_block, onto: green_block}]
  - say: "Rotate the heart 90 degrees."
    expect: [{item: pink_heart, turned: 90}]
  - say: "turn the orange triangle 30 deg counterclockwise"
    expect: [{item: orange_triangle, turned: -30}]
  - say: "Give the pink piece a half turn."
    expect: [{item: pink_heart, turned: 180}]
  - say: "spin the big blue block by 30° clockwise, keep it where it is"
    expect: [{item: blue_block, turned: 30}]
  - say: "Please rotate the star twenty-five degrees"
    expect: [{item: purple_star, turned: 25}]
  - say: "Rotate both the heart and the triangle by 45 degrees."
    expect: [{item: pink_heart, turned: 45}, {item: orange_triangle, turned: 45}]
  - say: "twist the heart a quarter turn anticlockwise"
    expect: [{item: pink_heart, turned: -90}]
  - say: "Swap the red block and the green block."
    expect: [{item: red_block, at: [0.32, 0.14]}, {item: green_block, at: [0.33, -0.22]}]
  - say: "have the star and the cylinder trade places"
    expect: [{item: purple_star, at: [0.45, 0.22]}, {item: yellow_cylinder, at: [0.48, -0.27]}]
  - say: "Exchange the positions of the largest and smallest blocks."
    expect: [{item: blue_block, at: [0.33, -0.22]}, {item: red_block, at: [0.47, -0.05]}]
  - say: "Push the blue block 10 cm to the right."
    expect: [{item: blue_block, at: [0.47, 0.05]}]
  - say: "slide the yellow cylinder 8cm left without lifting it"
    expect: [{item: yellow_cylinder, at: [0.45, 0.14]}]
  - say: "Nudge the green cube 5 centimetres towards me."
    expect: [{item: green_block, at: [0.37, 0.14]}]
  - say: "push the red block left by 0.08 m"
    expect: [{item: red_block, at: [0.33, -0.30]}]
  - say: "Move the triangle 120 mm in the +x direction."
    expect: [{item: orange_triangle, at: [0.48, 0.32]}]
  - say: "shift the star two inches to the right"
    expect: [{item: purple_star, at: [0.48, -0.219]}]
  - say: "Move the green block 12 cm down and 5 cm to the left in the image."
    expect: [{item: green_block, at: [0.44, 0.09]}]
  - say: "move the heart to (0.45, 0.08)"
    expect: [{item: pink_heart, at: [0.45, 0.08]}]
  - say: "Place the yellow cylinder at x=0.30, y=-0.34."
    expect: [{item: yellow_cylinder, at: [0.30, -0.34]}]
  - say: "Put the red block next to the yellow cylinder."
    expect: [{item: red_block, beside: yellow_cylinder}]
  - say: "place the triangle just to the right of the blue block"
    expect: [{item: orange_triangle, beside: blue_block, side: right}]
  - say: "I need the heart on the left side of the cylinder."
    expect: [{item: pink_heart, beside: yellow_cylinder, side: left}]
  - say: "bring the cylinder over beside the red cube"
    expect: [{item: yellow_cylinder, beside: red_block}]
  - say: "First put the star in the tray, then put the heart in the red bowl, and finally stack the red block on the green one."
    expect: [{item: purple_star, into: white_tray}, {item: pink_heart, into: red_bowl}, {item: red_block, onto: green_block}]
  - say: "After you've put the blue block in the tray, move the cylinder to where the blue block was."
    expect: [{item: blue_block, into: white_tray}, {item: yellow_cylinder, at: [0.47, -0.05]}]
  - say: "Before putting the triangle in the red bowl, rotate the heart by 60 degrees."
    expect: [{item: pink_heart, turned: 60}, {item: orange_triangle, into: red_bowl}]
  - say: "put the green block in the tray and then put it back"
    expect: []
  - say: "Put the star and the cylinder on the tray. Then return the purple one to its original position."
    expect: [{item: yellow_cylinder, into: white_tray}]
  - say: "1. red block to green bowl 2. green block to red bowl 3. blue block to tray"
    expect: [{item: red_block, into: green_bowl}, {item: green_block, into: red_bowl}, {item: blue_block, into: white_tray}]
  - say: "Put the heart in the green bowl. Do the same with the triangle."
    expect: [{item: pink_heart, into: green_bowl}, {item: orange_triangle, into: green_bowl}]
  - say: "drop the cylinder in the red bowl and the star in the other bowl"
    expect: [{item: yellow_cylinder, into: red_bowl}, {item: purple_star, into: green_bowl}]
  - say: "Put the red block in the red bowl... actually no, make that the tray."
    expect: [{item: red_block, into: white_tray}]
  - say: "See the triangle and the cylinder? Put them in the red bowl."
    expect: [{item: orange_triangle, into: red_bowl}, {item: yellow_cylinder, into: red_bowl}]
  - say: "Stack the red cube on the blue one; afterwards take it off again and put it in the green bowl."
    expect: [{item: red_block, into: green_bowl}]
  - say: "Put {a} into {b}."
    photos: {a: purple_star, b: red_bowl}
    expect: [{item: purple_star, into: red_bowl}]
  - say: "find the part that looks like {sample} and put it in the tray"
    photos: {sample: orange_triangle}
    expect: [{item: orange_triangle, into: white_tray}]
  - say: "stack {top} on {base}"
    photos: {top: red_block, base: green_block}
    expect: [{item: red_block, onto: green_block}]
  - say: "Rotate the {obj} by 120 degrees please"
    photos: {obj: pink_heart}
    expect: [{item: pink_heart, turned: 120}]
  - say: "Put everything with the same shape as {a} on the tray."
    photos: {a: green_block}
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "Put the block that has the same colour as {a} into the tray."
    photos: {a: green_bowl}
    expect: [{item: green_block, into: white_tray}]
  - say: "{a} and {b} go in {c}"
    photos: {a: yellow_cylinder, b: pink_heart, c: green_bowl}
    expect: [{item: yellow_cylinder, into: green_bowl}, {item: pink_heart, into: green_bowl}]
  - say: "Put all the blocks other than {x} into the red bowl."
    photos: {x: blue_block}
    expect: [{item: red_block, into: red_bowl}, {item: green_block, into: red_bowl}]
  - say: "pick this {a} and drop it in there {b}"
    clicks: {a: green_block, b: white_tray}
    expect: [{item: green_block, into: white_tray}]
  - say: "Move the star over here: {spot}"
    clicks: {spot: [0.46, 0.09]}
    expect: [{item: purple_star, at: [0.46, 0.09]}]
  - say: "Push {a} to {b}"
    clicks: {a: yellow_cylinder, b: [0.45, 0.10]}
    expect: [{item: yellow_cylinder, at: [0.45, 0.10]}]
  - say: "switch {p} with {q}"
    clicks: {p: pink_heart, q: orange_triangle}
    expect: [{item: pink_heart, at: [0.36, 0.32]}, {item: orange_triangle, at: [0.33, -0.04]}]
  - say: "Take the object in this photo {pic} and set it down where I clicked {pt}."
    photos: {pic: red_block}
    clicks: {pt: [0.49, 0.34]}
    expect: [{item: red_block, at: [0.49, 0.34]}]
  - say: "put the block closest to {here} in the green bowl"
    clicks: {here: [0.28, 0.22]}
    expect: [{item: green_block, into: green_bowl}]
  - say: "This is a dax {a}. Put the dax in the green bowl."
    photos: {a: yellow_cylinder}
    expect: [{item: yellow_cylinder, into: green_bowl}]
  - say: "{a} is a blicket and {b} is a wug. Put the wug into the blicket."
    photos: {a: red_bowl, b: pink_heart}
    expect: [{item: pink_heart, into: red_bowl}]
  - say: "Let's call the red bowl the reject bin. The star is defective, so put it in the reject bin."
    expect: [{item: purple_star, into: red_bowl}]
  - say: "this one {a} is called the base. stack the smallest block on the base"
    clicks: {a: blue_block}
    expect: [{item: red_block, onto: blue_block}]
  - say: "To zup something means to rotate it 40 degrees. Zup the triangle."
    expect: [{item: orange_triangle, turned: 40}]
  - say: "If there's a star on the table, put it in the tray; otherwise put the heart in the tray."
    expect: [{item: purple_star, into: white_tray}]
  - say: "We're resetting for the next trial, so when you get a chance just move the blue block into the green bowl and don't touch anything else."
    expect: [{item: blue_block, into: green_bowl}]
  - say: "ok now the round yellow thingy, chuck it in teh green bowl"
    expect: [{item: yellow_cylinder, into: green_bowl}]
  - say: "Swap the heart and the blue block, then put the pink one in the tray."
    expect: [{item: blue_block, at: [0.33, -0.04]}, {item: pink_heart, into: white_tray}]
