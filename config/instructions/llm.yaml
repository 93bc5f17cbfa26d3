# Model-written, with no sight of the planners.
scene: ../scenes/workshop.yaml
cases:
  # Ordinary.
  - say: "Please set the orange triangle down inside the white tray."
    expect: [{item: orange_triangle, into: white_tray}]
  - say: "green cube onto blue cube"
    expect: [{item: green_block, onto: blue_block}]
  - say: "Can you turn the heart 45 degrees counter-clockwise?"
    expect: [{item: pink_heart, turned: -45}]
  - say: "have the cylinder and the red block swap spots"
    expect: [{item: yellow_cylinder, at: [0.33, -0.22]}, {item: red_block, at: [0.45, 0.22]}]
  - say: "Here's a picture: {a}. That goes in the red bowl."
    photos: {a: purple_star}
    expect: [{item: purple_star, into: red_bowl}]
  - say: "Collect the flat pieces on the tray, all but the heart."
    expect: [{item: purple_star, into: white_tray}, {item: orange_triangle, into: white_tray}]
  - say: "lift the tiniest block and lower it into the right bowl"
    expect: [{item: red_block, into: red_bowl}]
  - say: "Star to the green bowl, and once that's done, blue block to the red bowl."
    expect: [{item: purple_star, into: green_bowl}, {item: blue_block, into: red_bowl}]
  - say: "i need the cylinder at {p}"
    clicks: {p: [0.29, -0.34]}
    expect: [{item: yellow_cylinder, at: [0.29, -0.34]}]
  - say: "Put the green block on the left side of the blue block."
    expect: [{item: green_block, beside: blue_block, side: left}]
  - say: "Push the yellow one left by 12 cm"
    expect: [{item: yellow_cylinder, at: [0.45, 0.10]}]
  - say: "the heart is called a toma. toma in the tray please"
    expect: [{item: pink_heart, into: white_tray}]
  - say: "Move the two biggest cubes to the tray"
    expect: [{item: blue_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "put the trinagle in the closest bowl"
    expect: [{item: orange_triangle, into: red_bowl}]
  - say: "Drop the blue block in the green bowl, rotate the triangle by 30, then bring the block back to where it started."
    expect: [{item: orange_triangle, turned: 30}, {item: blue_block, at: [0.47, -0.05]}]
  - say: "TAKE {a} AND STACK IT ON THE LARGE CUBE"
    clicks: {a: yellow_cylinder}
    expect: [{item: yellow_cylinder, onto: blue_block}]
  - say: "Grab the pink and the orange shapes; they both go in the green bowl."
    expect: [{item: pink_heart, into: green_bowl}, {item: orange_triangle, into: green_bowl}]
  - say: "relocate the star to 0.45, 0.08"
    expect: [{item: purple_star, at: [0.45, 0.08]}]
  - say: "The block farthest from the red bowl should end up in the tray."
    expect: [{item: red_block, into: white_tray}]
  - say: "put each block that has a same-colored bowl in that bowl, thx"
    expect: [{item: red_block, into: red_bowl}, {item: green_block, into: green_bowl}]
  # Language understanding and reasoning.
  - say: "Put the thing that's the colour of a banana into the bowl that's the colour of grass."
    expect: [{item: yellow_cylinder, into: green_bowl}]
  - say: "If there are more blocks than bowls, put the star in the red bowl; otherwise put the heart there."
    expect: [{item: purple_star, into: red_bowl}]
  - say: "Rotate the heart by a third of a right angle, plus another 20 degrees."
    expect: [{item: pink_heart, turned: 50}]
  - say: "I twinkle at night and sailors steer by me. Put me on the tray."
    expect: [{item: purple_star, into: white_tray}]
  - say: "Pon el cubo azul en el cuenco rojo, por favor."
    expect: [{item: blue_block, into: red_bowl}]
  - say: "Place the red block exactly halfway between the blue block and the cylinder."
    expect: [{item: red_block, at: [0.46, 0.085]}]
  - say: "Put the green block in the red bowl. No wait, sorry, I meant the blue block, and make it the other bowl."
    expect: [{item: blue_block, into: green_bowl}]
  - say: "把黄色的圆柱放到白色托盘里"
    expect: [{item: yellow_cylinder, into: white_tray}]
  - say: "It's Valentine's Day! Put the most fitting shape in the bowl that's the colour of a stop sign."
    expect: [{item: pink_heart, into: red_bowl}]
  - say: "Mix red and blue paint. Whichever piece has the resulting colour goes in the left bowl."
    expect: [{item: purple_star, into: green_bowl}]
  - say: "Imagine the triangle is a clock hand pointing at 12. Turn it forward until it points at 3."
    expect: [{item: orange_triangle, turned: 90}]
  - say: "Leg den kleinsten Würfel auf den größten und das Herz in die grüne Schüssel."
    expect: [{item: red_block, onto: blue_block}, {item: pink_heart, into: green_bowl}]
  - say: "Only one of the loose pieces would roll away smoothly if you tipped it on its side. Keep it safe in the red bowl."
    expect: [{item: yellow_cylinder, into: red_bowl}]
  - say: "Move the star to its mirror-image position across the line y = 0, but 8 cm further to the right than that."
    expect: [{item: purple_star, at: [0.48, 0.35]}]
  - say: "Any cube with a volume over 60 cubic centimetres goes on the tray."
    expect: [{item: blue_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "Ann, Bo and Cy each own one of the cubes. Ann's is the biggest. Bo's isn't red. Put Cy's in the green bowl."
    expect: [{item: red_block, into: green_bowl}]
  - say: "Of star, heart and triangle, take the one whose name has the fewest letters and put it in the red bowl, and put the one with the most on the tray."
    expect: [{item: purple_star, into: red_bowl}, {item: orange_triangle, into: white_tray}]
  - say: "Yesterday I had you put the heart in the green bowl and the cylinder in the red one. Today do it the other way round."
    expect: [{item: pink_heart, into: red_bowl}, {item: yellow_cylinder, into: green_bowl}]
  - say: "Stack the two cubes that match traffic-light colours the way they are on a traffic light, without moving the lower one."
    expect: [{item: red_block, onto: green_block}]
  - say: "Unless 51 is prime, put the flat shape with as many sides as a tricycle has wheels in the green bowl. If it is prime, use the tray."
    expect: [{item: orange_triangle, into: green_bowl}]
