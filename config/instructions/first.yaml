# Model-written, with no sight of the planners.
scene: ../scenes/workshop.yaml
cases:
  - say: "Put the red block in the green bowl."
    expect: [{item: red_block, into: green_bowl}]
  - say: "stack the green cube on the blue cube"
    expect: [{item: green_block, onto: blue_block}]
  - say: "Could you drop the heart into the red bowl, please?"
    expect: [{item: pink_heart, into: red_bowl}]
  - say: "Rotate the triangle by 45 degrees."
    expect: [{item: orange_triangle, turned: 45}]
  - say: "move the star 10 cm to the right"
    expect: [{item: purple_star, at: [0.48, -0.17]}]
  - say: "All the blocks go on the tray."
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "Swap the red cube and the green cube."
    expect: [{item: red_block, at: [0.32, 0.14]}, {item: green_block, at: [0.33, -0.22]}]
  - say: "put {this} in {that}"
    clicks: {this: yellow_cylinder, that: green_bowl}
    expect: [{item: yellow_cylinder, into: green_bowl}]
  - say: "Pick up the biggest cube and place it in the red bowl."
    expect: [{item: blue_block, into: red_bowl}]
  - say: "Set the cylinder down just left of the blue block."
    expect: [{item: yellow_cylinder, beside: blue_block, side: left}]
  - say: "star -> tray"
    expect: [{item: purple_star, into: white_tray}]
  - say: "Sort the red and green blocks into the bowls of matching colour."
    expect: [{item: red_block, into: red_bowl}, {item: green_block, into: green_bowl}]
  - say: "turn the pink heart 30° counterclockwise"
    expect: [{item: pink_heart, turned: -30}]
  - say: "Find the object shown in {pic} and put it on the white tray."
    photos: {pic: orange_triangle}
    expect: [{item: orange_triangle, into: white_tray}]
  - say: "Push the blue block 5 cm to the right."
    expect: [{item: blue_block, at: [0.47, 0.0]}]
  - say: "hi robot! can you put the yellow thing in the bowl on the right"
    expect: [{item: yellow_cylinder, into: red_bowl}]
  - say: "Build a tower from the three cubes, largest at the bottom and smallest on top."
    expect: [{item: green_block, onto: blue_block}, {item: red_block, onto: green_block}]
  - say: "Put the star in the green bowl, then put it back where it was."
    expect: []
  - say: "PLACE THE GREEN BLOCK IN THE TRAY"
    expect: [{item: green_block, into: white_tray}]
  - say: "Take whatever is closest to the green bowl and drop it in there."
    expect: [{item: purple_star, into: green_bowl}]
  - say: "I'd like the heart on top of the blue cube."
    expect: [{item: pink_heart, onto: blue_block}]
  - say: "Move the red block to {spot}."
    clicks: {spot: [0.5, 0.09]}
    expect: [{item: red_block, at: [0.5, 0.09]}]
  - say: "put the flat shapes in the tray"
    expect: [{item: purple_star, into: white_tray}, {item: pink_heart, into: white_tray}, {item: orange_triangle, into: white_tray}]
  - say: "Give the heart a quarter turn."
    expect: [{item: pink_heart, turned: 90}]
  - say: "put teh blue block in the green bowl"
    expect: [{item: blue_block, into: green_bowl}]
  - say: "Load every cube except the blue one into the red bowl."
    expect: [{item: red_block, into: red_bowl}, {item: green_block, into: red_bowl}]
  - say: "Bring the triangle 8 cm closer to me."
    expect: [{item: orange_triangle, at: [0.44, 0.32]}]
  - say: "The red cube should be next to the yellow cylinder."
    expect: [{item: red_block, beside: yellow_cylinder}]
  - say: "Heart in the green bowl, star in the red one."
    expect: [{item: pink_heart, into: green_bowl}, {item: purple_star, into: red_bowl}]
  - say: "grab the smallest block and stick it on the biggest"
    expect: [{item: red_block, onto: blue_block}]
  - say: "Transfer the rightmost object to the left-hand bowl."
    expect: [{item: orange_triangle, into: green_bowl}]
  - say: "Place the green cube at x = 0.40, y = 0.06."
    expect: [{item: green_block, at: [0.40, 0.06]}]
  - say: "Spin {this} 25 degrees clockwise"
    clicks: {this: purple_star}
    expect: [{item: purple_star, turned: 25}]
  - say: "Into the red bowl with the orange triangle!"
    expect: [{item: orange_triangle, into: red_bowl}]
  - say: "Have the star and the heart trade places."
    expect: [{item: purple_star, at: [0.33, -0.04]}, {item: pink_heart, at: [0.48, -0.27]}]
  - say: "Would you mind putting both the cylinder and the heart on the tray?"
    expect: [{item: yellow_cylinder, into: white_tray}, {item: pink_heart, into: white_tray}]
  - say: "red on green (the blocks)"
    expect: [{item: red_block, onto: green_block}]
  - say: "Shift the yellow cylinder 60 mm left."
    expect: [{item: yellow_cylinder, at: [0.45, 0.16]}]
  - say: "Put the green block into the bowl that isn't green."
    expect: [{item: green_block, into: red_bowl}]
  - say: "First put the blue cube in the tray, then stack the red cube on it."
    expect: [{item: blue_block, into: white_tray}, {item: red_block, onto: blue_block}]
  - say: "toss the purple one in the red bowl"
    expect: [{item: purple_star, into: red_bowl}]
  - say: "Put {a} on top of {b}."
    photos: {a: yellow_cylinder, b: blue_block}
    expect: [{item: yellow_cylinder, onto: blue_block}]
  - say: "Twist the blue cube anticlockwise by 20 degrees."
    expect: [{item: blue_block, turned: -20}]
  - say: "Leave the triangle where it is and put everything else in the tray."
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}, {item: green_block, into: white_tray}, {item: yellow_cylinder, into: white_tray}, {item: purple_star, into: white_tray}, {item: pink_heart, into: white_tray}]
  - say: "The block between the heart and the triangle goes in the green bowl."
    expect: [{item: green_block, into: green_bowl}]
  - say: "slide the heart left by seven centimetres"
    expect: [{item: pink_heart, at: [0.33, -0.11]}]
  - say: "Position the star directly to the right of the blue cube."
    expect: [{item: purple_star, beside: blue_block, side: right}]
  - say: "Pick: yellow cylinder. Place: white tray."
    expect: [{item: yellow_cylinder, into: white_tray}]
  - say: "Put the heart in the red bowl. Actually no, make that the green bowl."
    expect: [{item: pink_heart, into: green_bowl}]
  - say: "can u put the little red cube in the red bowl thx"
    expect: [{item: red_block, into: red_bowl}]
  - say: "Turn the heart upside down, so 180 degrees in place."
    expect: [{item: pink_heart, turned: 180}]
  - say: "Cubes in the tray, cylinder in the green bowl."
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}, {item: green_block, into: white_tray}, {item: yellow_cylinder, into: green_bowl}]
  - say: "take {this} and set it down over {here}"
    clicks: {this: pink_heart, here: [0.42, -0.16]}
    expect: [{item: pink_heart, at: [0.42, -0.16]}]
  - say: "Balance the triangle on the green block."
    expect: [{item: orange_triangle, onto: green_block}]
  - say: "Move the medium-sized cube into the middle container."
    expect: [{item: green_block, into: white_tray}]
  - say: "Nudge the red cube 3 cm north."
    expect: [{item: red_block, at: [0.30, -0.22]}]
  - say: "Put the cylinder in whichever bowl is nearer to it."
    expect: [{item: yellow_cylinder, into: red_bowl}]
  - say: "exchange the positions of the blue block and the cylinder"
    expect: [{item: blue_block, at: [0.45, 0.22]}, {item: yellow_cylinder, at: [0.47, -0.05]}]
  - say: "My daughter wants to see the pink heart go into the white tray."
    expect: [{item: pink_heart, into: white_tray}]
  - say: "Rotate the star 15 degrees and the triangle 40 degrees."
    expect: [{item: purple_star, turned: 15}, {item: orange_triangle, turned: 40}]
  - say: "Before you put the red block on the tray, put the star in the green bowl."
    expect: [{item: purple_star, into: green_bowl}, {item: red_block, into: white_tray}]
  - say: "place the trianlge next to the blue block"
    expect: [{item: orange_triangle, beside: blue_block}]
  - say: "Fill the green bowl with the two smaller cubes."
    expect: [{item: red_block, into: green_bowl}, {item: green_block, into: green_bowl}]
  - say: "This is the part we need: {part}. Deliver it to the red bowl."
    photos: {part: green_block}
    expect: [{item: green_block, into: red_bowl}]
  - say: "Lift the yellow cylinder and stand it on the green cube."
    expect: [{item: yellow_cylinder, onto: green_block}]
  - say: "Move the green block 0.1 m south."
    expect: [{item: green_block, at: [0.42, 0.14]}]
  - say: "Don't touch the blue block; just put the other two blocks on the tray."
    expect: [{item: red_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "Stack red on blue and then undo that."
    expect: []
  - say: "the thing in the top left corner, put it in the tray"
    expect: [{item: red_block, into: white_tray}]
  - say: "Apply a -35 degree rotation (i.e. counter-clockwise) to the orange triangle."
    expect: [{item: orange_triangle, turned: -35}]
  - say: "Kindly deposit the blue cube in the white tray."
    expect: [{item: blue_block, into: white_tray}]
  - say: "Put the blue block in the red bowl and move the green block to where the blue one used to be."
    expect: [{item: blue_block, into: red_bowl}, {item: green_block, at: [0.47, -0.05]}]
  - say: "{a} and {b} both go in the green bowl"
    clicks: {a: orange_triangle, b: red_block}
    expect: [{item: orange_triangle, into: green_bowl}, {item: red_block, into: green_bowl}]
  - say: "Lay the heart on the south side of the green cube, close to it."
    expect: [{item: pink_heart, beside: green_block, side: south}]
  - say: "push the cylinder toward the viewer by 5cm"
    expect: [{item: yellow_cylinder, at: [0.50, 0.22]}]
  - say: "Which block is nearest the tray? Put that one in the green bowl."
    expect: [{item: blue_block, into: green_bowl}]
  - say: "Top the blue block with the purple star."
    expect: [{item: purple_star, onto: blue_block}]
  - say: "Clear all the non-cube objects into the tray."
    expect: [{item: yellow_cylinder, into: white_tray}, {item: purple_star, into: white_tray}, {item: pink_heart, into: white_tray}, {item: orange_triangle, into: white_tray}]
  - say: "orange triangle green bowl"
    expect: [{item: orange_triangle, into: green_bowl}]
  - say: "Turn each of the cubes by 30 degrees."
    expect: [{item: red_block, turned: 30}, {item: blue_block, turned: 30}, {item: green_block, turned: 30}]
  - say: "Move the purple star two inches to the left."
    expect: [{item: purple_star, at: [0.48, -0.321]}]
  - say: "Pop the round yellow piece in the green dish."
    expect: [{item: yellow_cylinder, into: green_bowl}]
  - say: "1. red block to red bowl 2. blue block to tray 3. green block to green bowl"
    expect: [{item: red_block, into: red_bowl}, {item: blue_block, into: white_tray}, {item: green_block, into: green_bowl}]
  - say: "Switch {one} with {two}."
    clicks: {one: orange_triangle, two: blue_block}
    expect: [{item: orange_triangle, at: [0.47, -0.05]}, {item: blue_block, at: [0.36, 0.32]}]
  - say: "Put the object directly above the blue block in the picture into the red bowl."
    expect: [{item: pink_heart, into: red_bowl}]
  - say: "Let's get the green cube over to the left side of the red cube, right beside it."
    expect: [{item: green_block, beside: red_block, side: left}]
  - say: "I need the star in the tray, and the triangle too."
    expect: [{item: purple_star, into: white_tray}, {item: orange_triangle, into: white_tray}]
  - say: "rotate red block 15 deg cw"
    expect: [{item: red_block, turned: 15}]
  - say: "Make a two-block stack with green underneath and red on top."
    expect: [{item: red_block, onto: green_block}]
  - say: "Relocate the blue cube 10 cm right and 3 cm up in the image."
    expect: [{item: blue_block, at: [0.44, 0.05]}]
  - say: "Put the red block in the bowl that has the same color as it."
    expect: [{item: red_block, into: red_bowl}]
  - say: "Anything that looks like {sample} belongs in the green bowl."
    photos: {sample: pink_heart}
    expect: [{item: pink_heart, into: green_bowl}]
  - say: "ok now the leftmost cube, into the right bowl"
    expect: [{item: red_block, into: red_bowl}]
  - say: "Put the triangle in the tray, then take it out again and put it in the red bowl."
    expect: [{item: orange_triangle, into: red_bowl}]
  - say: "Please place the cylinder beside the purple star."
    expect: [{item: yellow_cylinder, beside: purple_star}]
  - say: "Turn the heart sixty degrees to the left."
    expect: [{item: pink_heart, turned: -60}]
  - say: "Collect the pink and purple pieces in the red bowl."
    expect: [{item: pink_heart, into: red_bowl}, {item: purple_star, into: red_bowl}]
  - say: "Shove the green cube 6 centimeters to the left"
    expect: [{item: green_block, at: [0.32, 0.08]}]
  - say: "There's a blue cube near the middle of the table. It needs to end up in the green bowl."
    expect: [{item: blue_block, into: green_bowl}]
  - say: "Put the green block on the blue block, and the cylinder on the green block."
    expect: [{item: green_block, onto: blue_block}, {item: yellow_cylinder, onto: green_block}]
  - say: "stack {top} onto {bottom}"
    clicks: {top: red_block, bottom: blue_block}
    expect: [{item: red_block, onto: blue_block}]
  - say: "Remove the star from the table and stow it in the tray."
    expect: [{item: purple_star, into: white_tray}]
  - say: "Put each of the red and green cubes in the bowl of the opposite colour."
    expect: [{item: red_block, into: green_bowl}, {item: green_block, into: red_bowl}]
  - say: "Move the heart to (0.52, 0.10)"
    expect: [{item: pink_heart, at: [0.52, 0.10]}]
  - say: "Rotate the triangle 50 degrees clockwise, then 20 degrees back the other way."
    expect: [{item: orange_triangle, turned: 30}]
  - say: "yelow cylnder into the red bowl pls"
    expect: [{item: yellow_cylinder, into: red_bowl}]
  - say: "Take the flat piece nearest the cylinder and put it on the tray."
    expect: [{item: orange_triangle, into: white_tray}]
  - say: "Park the red cube just north of the yellow cylinder."
    expect: [{item: red_block, beside: yellow_cylinder, side: north}]
  - say: "Put the heart and the star in the tray, then return the heart to its original position."
    expect: [{item: purple_star, into: white_tray}]
  - say: "The green bowl gets the blue block; the red bowl gets the heart."
    expect: [{item: blue_block, into: green_bowl}, {item: pink_heart, into: red_bowl}]
  - say: "Drag the triangle 7 cm up."
    expect: [{item: orange_triangle, at: [0.29, 0.32]}]
  - say: "Put the star, not the heart, in the red bowl."
    expect: [{item: purple_star, into: red_bowl}]
  - say: "On the largest block, place the orange triangle."
    expect: [{item: orange_triangle, onto: blue_block}]
  - say: "Rotate the item in {photo} by 70 degrees."
    photos: {photo: pink_heart}
    expect: [{item: pink_heart, turned: 70}]
  - say: "tidy the blocks and the cylinder away into the tray"
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}, {item: green_block, into: white_tray}, {item: yellow_cylinder, into: white_tray}]
  - say: "Swap the largest and smallest cubes."
    expect: [{item: blue_block, at: [0.33, -0.22]}, {item: red_block, at: [0.47, -0.05]}]
  - say: "Execute a pick-and-place of the green cube with the green bowl as target."
    expect: [{item: green_block, into: green_bowl}]
  - say: "Put the triangle in the bowl farthest from it."
    expect: [{item: orange_triangle, into: green_bowl}]
  - say: "bring the star over by the green block"
    expect: [{item: purple_star, beside: green_block}]
  - say: "Move the red block and the heart 4 cm to the left each."
    expect: [{item: red_block, at: [0.33, -0.26]}, {item: pink_heart, at: [0.33, -0.08]}]
  - say: "After turning the star 20 degrees, put the cylinder in the tray."
    expect: [{item: purple_star, turned: 20}, {item: yellow_cylinder, into: white_tray}]
  - say: "Can the heart go in {there}?"
    clicks: {there: white_tray}
    expect: [{item: pink_heart, into: white_tray}]
  - say: "Put the blue box in the red cup"
    expect: [{item: blue_block, into: red_bowl}]
  - say: "Stack the cubes: blue first, then red, then green."
    expect: [{item: red_block, onto: blue_block}, {item: green_block, onto: red_block}]
  - say: "Turn the triangle by pi/4 radians clockwise."
    expect: [{item: orange_triangle, turned: 45}]
  - say: "Everything to the right of the green block goes into the red bowl."
    expect: [{item: yellow_cylinder, into: red_bowl}, {item: orange_triangle, into: red_bowl}]
  - say: "Just put the star in the green bowl and leave the rest alone."
    expect: [{item: purple_star, into: green_bowl}]
  - say: "Translate the yellow cylinder by -0.12 m along y."
    expect: [{item: yellow_cylinder, at: [0.45, 0.10]}]
  - say: "Pick up the red block, then set it back down in the same spot."
    expect: []
  - say: "put the love heart on the green square"
    expect: [{item: pink_heart, onto: green_block}]
  - say: "Put the cylinder in the green bowl, and do the same with the red cube."
    expect: [{item: yellow_cylinder, into: green_bowl}, {item: red_block, into: green_bowl}]
  - say: "Move {pic} to {spot}, please."
    photos: {pic: purple_star}
    clicks: {spot: [0.42, 0.07]}
    expect: [{item: purple_star, at: [0.42, 0.07]}]
  - say: "I want the blue block right next to the heart, on its right."
    expect: [{item: blue_block, beside: pink_heart, side: right}]
  - say: "The three-sided shape should go in the rectangular container."
    expect: [{item: orange_triangle, into: white_tray}]
  - say: "green cube: rotate 40 ccw"
    expect: [{item: green_block, turned: -40}]
  - say: "Put the red block on the blue block and the heart in the tray."
    expect: [{item: red_block, onto: blue_block}, {item: pink_heart, into: white_tray}]
  - say: "Of the three cubes, take the one furthest right and drop it in the red bowl."
    expect: [{item: green_block, into: red_bowl}]
  - say: "Scoot the star 5 cm away from me."
    expect: [{item: purple_star, at: [0.43, -0.27]}]
  - say: "Kit order 17: one red cube, one star and one cylinder, all on the tray."
    expect: [{item: red_block, into: white_tray}, {item: purple_star, into: white_tray}, {item: yellow_cylinder, into: white_tray}]
  - say: "switch the triangle and the star around"
    expect: [{item: orange_triangle, at: [0.48, -0.27]}, {item: purple_star, at: [0.36, 0.32]}]
  - say: "Hey, chuck that pink thing in the left bowl for me"
    expect: [{item: pink_heart, into: green_bowl}]
  - say: "Push the red block to {target}."
    clicks: {target: [0.40, -0.18]}
    expect: [{item: red_block, at: [0.40, -0.18]}]
  - say: "Put all the flat pieces apart from the star into the green bowl."
    expect: [{item: pink_heart, into: green_bowl}, {item: orange_triangle, into: green_bowl}]
  - say: "Use the blue cube as a base and set the yellow cylinder on it."
    expect: [{item: yellow_cylinder, onto: blue_block}]
  - say: "Turn the heart an eighth of a turn counter-clockwise."
    expect: [{item: pink_heart, turned: -45}]
  - say: "Place the Red Cube inside the White Tray."
    expect: [{item: red_block, into: white_tray}]
  - say: "Put the green block 10 cm to the right of the blue block's centre."
    expect: [{item: green_block, at: [0.47, 0.05]}]
  - say: "If there is a star on the table, put it in the red bowl."
    expect: [{item: purple_star, into: red_bowl}]
  - say: "Drop the triangle in the red bowl, then add the cylinder to the same bowl."
    expect: [{item: orange_triangle, into: red_bowl}, {item: yellow_cylinder, into: red_bowl}]
  - say: "put the red cube in front of the green cube, close by"
    expect: [{item: red_block, beside: green_block, side: south}]
  - say: "Move the blue block 8 cm right, then move it back."
    expect: []
  - say: "The second cube from the left needs to go on the tray."
    expect: [{item: blue_block, into: white_tray}]
  - say: "Put {first} in the red bowl and {second} in the green bowl."
    photos: {first: blue_block, second: yellow_cylinder}
    expect: [{item: blue_block, into: red_bowl}, {item: yellow_cylinder, into: green_bowl}]
  - say: "roate the star 10 degress"
    expect: [{item: purple_star, turned: 10}]
  - say: "Sort by shape: flat pieces into the tray, cubes into the green bowl, and the cylinder into the red bowl."
    expect: [{item: purple_star, into: white_tray}, {item: pink_heart, into: white_tray}, {item: orange_triangle, into: white_tray}, {item: red_block, into: green_bowl}, {item: blue_block, into: green_bowl}, {item: green_block, into: green_bowl}, {item: yellow_cylinder, into: red_bowl}]
  - say: "See the green block? Put the star on it."
    expect: [{item: purple_star, onto: green_block}]
  - say: "Carry the orange piece 15 cm toward the bottom of the picture."
    expect: [{item: orange_triangle, at: [0.51, 0.32]}]
  - say: "Get the cube that is neither red nor blue into the tray."
    expect: [{item: green_block, into: white_tray}]
  - say: "Pick up the heart.  Put it in the red bowl.  Thanks!"
    expect: [{item: pink_heart, into: red_bowl}]
  - say: "Set {this} next to {that}."
    clicks: {this: green_block, that: purple_star}
    expect: [{item: green_block, beside: purple_star}]
  - say: "Put the heart where the cylinder is and the cylinder where the heart is."
    expect: [{item: pink_heart, at: [0.45, 0.22]}, {item: yellow_cylinder, at: [0.33, -0.04]}]
  - say: "Both of the two largest blocks into the red bowl, please."
    expect: [{item: blue_block, into: red_bowl}, {item: green_block, into: red_bowl}]
  - say: "Without moving it anywhere, turn the big blue block 35 degrees."
    expect: [{item: blue_block, turned: 35}]
  - say: "move the violet star into the white bin"
    expect: [{item: purple_star, into: white_tray}]
  - say: "Put the small red cube on top of the yellow cylinder."
    expect: [{item: red_block, onto: yellow_cylinder}]
  - say: "Move the cylinder 5 cm south and then 10 cm west."
    expect: [{item: yellow_cylinder, at: [0.50, 0.12]}]
  - say: "For the demo, please place whichever object is farthest from the green bowl into the red bowl."
    expect: [{item: orange_triangle, into: red_bowl}]
  - say: "blue block tray, heart red bowl, star green bowl"
    expect: [{item: blue_block, into: white_tray}, {item: pink_heart, into: red_bowl}, {item: purple_star, into: green_bowl}]
  - say: "Place the triangle immediately to the left of the red block."
    expect: [{item: orange_triangle, beside: red_block, side: left}]
  - say: "Rotate the heart and the triangle 25 degrees anti-clockwise."
    expect: [{item: pink_heart, turned: -25}, {item: orange_triangle, turned: -25}]
  - say: "The one I clicked, {it}, is defective. Reject it to the red bowl."
    clicks: {it: blue_block}
    expect: [{item: blue_block, into: red_bowl}]
  - say: "Put the green cube in the red bowl and the red cube in the other bowl."
    expect: [{item: green_block, into: red_bowl}, {item: red_block, into: green_bowl}]
  - say: "Make two stacks: the heart on the blue cube, and the red cube on the green cube."
    expect: [{item: pink_heart, onto: blue_block}, {item: red_block, onto: green_block}]
  - say: "Put the red block halfway between the star and the blue block."
    expect: [{item: red_block, at: [0.475, -0.16]}]
  - say: "could you please pick the tallest block up and leave it in the bottom left bowl"
    expect: [{item: blue_block, into: green_bowl}]
  - say: "Put all three cubes in the tray, then put them all back."
    expect: []
  - say: "Gently push the pink heart 4 cm to the right."
    expect: [{item: pink_heart, at: [0.33, 0.0]}]
  - say: "Whatever is yellow or orange goes on the tray."
    expect: [{item: yellow_cylinder, into: white_tray}, {item: orange_triangle, into: white_tray}]
  - say: "Put the star into the container in {pic}."
    photos: {pic: red_bowl}
    expect: [{item: purple_star, into: red_bowl}]
  - say: "Turn the triangle 20 degrees, and then another 20."
    expect: [{item: orange_triangle, turned: 40}]
  - say: "Take the cube closest to the star and stack it on the cube closest to the cylinder."
    expect: [{item: red_block, onto: green_block}]
  - say: "cylinder goes {here}"
    clicks: {here: [0.28, -0.33]}
    expect: [{item: yellow_cylinder, at: [0.28, -0.33]}]
  - say: "In the green bowl I'd like the star, the heart and nothing else."
    expect: [{item: purple_star, into: green_bowl}, {item: pink_heart, into: green_bowl}]
  - say: "Move the heart so it sits just behind the star, on the far side from me."
    expect: [{item: pink_heart, beside: purple_star, side: north}]
  - say: "Swap the red block with the heart, then put the triangle in the red bowl."
    expect: [{item: red_block, at: [0.33, -0.04]}, {item: pink_heart, at: [0.33, -0.22]}, {item: orange_triangle, into: red_bowl}]
  - say: "Put the block which matches the left bowl's colour on the tray."
    expect: [{item: green_block, into: white_tray}]
  - say: "MOVE RED CUBE RIGHT 80MM"
    expect: [{item: red_block, at: [0.33, -0.14]}]
  - say: "Stack the green block on the blue one, then crown the tower with the star."
    expect: [{item: green_block, onto: blue_block}, {item: purple_star, onto: green_block}]
  - say: "Put every loose object on the left half of the table into the tray."
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}, {item: purple_star, into: white_tray}, {item: pink_heart, into: white_tray}]
  - say: "The heart is crooked - correct it by 12 degrees clockwise."
    expect: [{item: pink_heart, turned: 12}]
  - say: "Put {x}, {y} and {z} in the tray."
    clicks: {x: green_block, y: purple_star, z: yellow_cylinder}
    expect: [{item: green_block, into: white_tray}, {item: purple_star, into: white_tray}, {item: yellow_cylinder, into: white_tray}]
  - say: "Instead of the tray, use the green bowl for the yellow cylinder."
    expect: [{item: yellow_cylinder, into: green_bowl}]
  - say: "Once the star is in the tray, move the red block to the star's old spot."
    expect: [{item: purple_star, into: white_tray}, {item: red_block, at: [0.48, -0.27]}]
  - say: "Please to put the cube of blue colour inside of red bowl"
    expect: [{item: blue_block, into: red_bowl}]
  - say: "Put the cylinder on the blue block, turn the heart 90 degrees counterclockwise, and finally drop the triangle in the green bowl."
    expect: [{item: yellow_cylinder, onto: blue_block}, {item: pink_heart, turned: -90}, {item: orange_triangle, into: green_bowl}]
  - say: "Put the red cube in the green bowl and the green cube in the tray; then undo only the last move."
    expect: [{item: red_block, into: green_bowl}]
  - say: "Last job of the day: the five-pointed shape goes in the bowl just below it."
    expect: [{item: purple_star, into: green_bowl}]
  - say: "how about sliding the green one 5 cm to the right"
    expect: [{item: green_block, at: [0.32, 0.19]}]
  - say: "Drop the triangle into the green bowl after you've stacked the heart on the big cube."
    expect: [{item: pink_heart, onto: blue_block}, {item: orange_triangle, into: green_bowl}]
  - say: "Turn the star a third of a full circle."
    expect: [{item: purple_star, turned: 120}]
