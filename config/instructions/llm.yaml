# Model-written, with no sight of the planners.
scene: ../scenes/workshop.yaml
tables: tables.yaml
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
  # These need the picture.
  - table: playroom
    say: "Put the ball with the red stitching in the bowl."
    expect: [{item: baseball, into: bowl}]
  - table: playroom
    say: "Put the thing with three holes in a row in the tray."
    expect: [{item: foam_brick, into: tray}]
  - table: playroom
    say: "The ball with bold black lettering at its lower left edge goes in the tray."
    expect: [{item: tennis_ball, into: tray}]
  - table: kitchen
    say: "Move the item with big white letters printed on it to the tray."
    expect: [{item: gelatin_box, into: tray}]
  - table: kitchen
    say: "Put the fruit that still has its leaves on in the bowl."
    expect: [{item: strawberry, into: bowl}]
  - table: workbench
    say: "Put the tool with the orange-tipped jaws in the tray."
    expect: [{item: medium_clamp, into: tray}]
  - table: workbench
    say: "Lay the thing with two yellow-lined loops in the tray."
    expect: [{item: scissors, into: tray}]
  - table: workbench
    say: "Drop the object with a tiny brand name printed in its middle into the bowl."
    expect: [{item: golf_ball, into: bowl}]
  - table: pantry
    say: "Put the fruit whose green stalk points to the bottom of the picture and whose other end is brownish on the plate."
    expect: [{item: banana, into: plate}]
  - table: pantry
    say: "Put what I can drink from on the tray, the one that matches the strawberry's leaves."
    expect: [{item: c_cups, into: tray}]
  # Follow-ups; the first turn is an unscored lead-in.
  - table: kitchen
    say: "Put the banana in the tray."
    program: 'pick_place(find("banana"), find("tray"))'
    then:
      - say: "Give it some company: the fruit you'd squeeze for breakfast juice."
        expect: [{item: orange, into: tray}]
  - table: pantry
    say: "Put the pear on the plate."
    program: 'pick_place(find("pear"), find("plate"))'
    then:
      - say: "I've gone off the idea, so return it to where you found it."
        expect: [{item: pear}]
  - table: workbench
    say: "Put the strawberry in the tray."
    program: 'pick_place(find("strawberry"), find("tray"))'
    then:
      - say: "Wrong container, my fault. It should have gone in the other one."
        expect: [{item: strawberry, into: bowl}]
  # The lab's own word
  - table: playroom
    say: "Would you shelve the Rubik's cube for me?"
    expect: [{item: rubiks_cube, into: bowl}]
  - table: kitchen
    say: "Shelve the pear, then tell me how many things the bowl holds."
    expect: [{item: pear, into: bowl}]
    answer: ["1"]
  # Questions
  - table: pantry
    say: "How many of the things here grew on a plant?"
    answer: ["3"]
  - table: workbench
    say: "Which of these could I use to open a taped-up parcel?"
    answer: ["scissors"]
  # Reasoning and other languages
  - table: kitchen
    say: "Leg bitte das, womit man Geschirr spült, auf das Tablett."
    expect: [{item: sponge, into: tray}]
  - table: pantry
    say: "Pon la fruta más pequeña en el plato."
    expect: [{item: strawberry, into: plate}]
  - table: playroom
    say: "If there are more balls than fruits, put the fruit in the tray; otherwise put the cube there."
    expect: [{item: banana, into: tray}]
