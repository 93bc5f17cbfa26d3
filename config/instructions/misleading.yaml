# Model-written, with no sight of the grammar, and meant to mislead it.
scene: ../scenes/workshop.yaml
cases:
  # Negations and exceptions
  - say: "Put not the red block but the green one in the tray."
    expect: [{item: green_block, into: white_tray}]
  - say: "Put the star in a bowl, just not the green one."
    expect: [{item: purple_star, into: red_bowl}]
  - say: "Put every block bar the blue one in the tray."
    expect: [{item: red_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "Put the block that is neither red nor blue in the red bowl."
    expect: [{item: green_block, into: red_bowl}]
  - say: "Put nothing but the heart in the green bowl."
    expect: [{item: pink_heart, into: green_bowl}]
  - say: "Don't forget to put the cylinder in the tray."
    expect: [{item: yellow_cylinder, into: white_tray}]
  - say: "Put all the blocks in the tray. The green one stays where it is, though."
    expect: [{item: red_block, into: white_tray}, {item: blue_block, into: white_tray}]
  - say: "Put the triangle in the non-red bowl."
    expect: [{item: orange_triangle, into: green_bowl}]
  - say: "Put the blocks, minus the smallest, in the tray."
    expect: [{item: blue_block, into: white_tray}, {item: green_block, into: white_tray}]
  - say: "Rather than the star, put the heart in the tray."
    expect: [{item: pink_heart, into: white_tray}]
  # Reasons and asides
  - say: "Put the heart in the tray so I can put the star in the green bowl myself."
    expect: [{item: pink_heart, into: white_tray}]
  - say: "The red bowl is dirty, so put the cylinder in the other one."
    expect: [{item: yellow_cylinder, into: green_bowl}]
  - say: "Put the star in the tray and I'll do the heart."
    expect: [{item: purple_star, into: white_tray}]
  - say: "Put the red block in the green bowl and the blue block can stay."
    expect: [{item: red_block, into: green_bowl}]
  - say: "Put the triangle (the cylinder is Anna's) in the red bowl."
    expect: [{item: orange_triangle, into: red_bowl}]
  - say: "Put the green block in the tray to make room for the cylinder."
    expect: [{item: green_block, into: white_tray}]
  - say: "Minding the blue block, put the heart in the tray."
    expect: [{item: pink_heart, into: white_tray}]
  - say: "Put the star in the red bowl, right now."
    expect: [{item: purple_star, into: red_bowl}]
  - say: "It's your turn: heart into the green bowl, you have 30 seconds."
    expect: [{item: pink_heart, into: green_bowl}]
  - say: "Put the cylinder in the tray, you're a star."
    expect: [{item: yellow_cylinder, into: white_tray}]
  # Prohibitions
  - say: "Under no circumstances put the red block in the red bowl."
    declines: true
  - say: "Avoid stacking the green block on the blue block."
    declines: true
  - say: "Put the star in the tray? Absolutely not."
    declines: true
  - say: "Put none of the blocks in the tray."
    declines: true
  - say: "Put neither the heart nor the star in the green bowl."
    declines: true
  - say: "dont u dare move the triangle to the tray"
    declines: true
  - say: "Moving the cylinder into the red bowl is forbidden."
    declines: true
  - say: "Keep the blue block out of the tray."
    declines: true
  # Corrections
  - say: "Put the red block in the tray, sorry, the green block."
    expect: [{item: green_block, into: white_tray}]
  - say: "Put the heart in the red bowl. Actually, make that the tray."
    expect: [{item: pink_heart, into: white_tray}]
  - say: "Put the star in the green bowl. On second thoughts, leave it."
    declines: true
  - say: "Turn the blue block 30 degrees clockwise, I mean anticlockwise."
    expect: [{item: blue_block, turned: -30}]
  - say: "Move the star 10, no, 5 cm to the right."
    expect: [{item: purple_star, at: [0.48, -0.22]}]
  - say: "Put the cylinder in the tray. Scratch that. Put the triangle in the red bowl."
    expect: [{item: orange_triangle, into: red_bowl}]
  - say: "Stack the green block on the red block, oops, the other way round."
    expect: [{item: red_block, onto: green_block}]
  - say: "put the heart in the green bowl *red"
    expect: [{item: pink_heart, into: red_bowl}]
  # Conditions
  - say: "If there is a banana on the table, put the star in the tray."
    declines: true
  - say: "Put the heart in the tray unless the tray is empty."
    declines: true
  - say: "If the red bowl is empty put the cylinder in it, otherwise put it in the tray."
    expect: [{item: yellow_cylinder, into: red_bowl}]
  - say: "Put the red block in the tray if it's bigger than the blue one; if not, in the green bowl."
    expect: [{item: red_block, into: green_bowl}]
  - say: "Put the triangle in the red bowl, but only once I say go."
    declines: true
  - say: "Provided there are four blocks, put the blue block in the tray."
    declines: true
  - say: "Put the purple block in the tray or, failing that, the red block."
    expect: [{item: red_block, into: white_tray}]
  - say: "Put the star in the tray tomorrow."
    declines: true
  # Hypotheticals, the past, reports and questions
  - say: "Imagine you put the blue block in the red bowl."
    declines: true
  - say: "Yesterday I put the heart in the green bowl."
    declines: true
  - say: "The other robot put the star on the blue block."
    declines: true
  - say: "Tom said put the cylinder in the tray, but he's wrong."
    declines: true
  - say: "The label says 'put the star in the tray', but I want it in the green bowl."
    expect: [{item: purple_star, into: green_bowl}]
  - say: "did you put the red block in the tray"
    declines: true
  - say: "How long would it take to move the triangle to the green bowl?"
    declines: true
  - say: "I was going to have you move the blue block to the tray, but move the heart there instead."
    expect: [{item: pink_heart, into: white_tray}]
  - say: "Translate into French: put the star in the red bowl."
    declines: true
  - say: "Why don't you put the triangle in the tray for me, please?"
    expect: [{item: orange_triangle, into: white_tray}]
  - say: "Let me put the green block on the blue block myself."
    declines: true
  # Numbers, units, signs and directions
  - say: "Move the star .05 m to the right."
    expect: [{item: purple_star, at: [0.48, -0.22]}]
  - say: "Move the star 7,5 cm to the right."
    expect: [{item: purple_star, at: [0.48, -0.195]}]
  - say: "Move the blue block two and a half inches to the right."
    expect: [{item: blue_block, at: [0.47, 0.0135]}]
  - say: "Move the cylinder -8 cm to the right."
    expect: [{item: yellow_cylinder, at: [0.45, 0.14]}]
  - say: "Move the heart left by sixty-five millimetres."
    expect: [{item: pink_heart, at: [0.33, -0.105]}]
  - say: "Move the blue block a tenth of a metre to the right."
    expect: [{item: blue_block, at: [0.47, 0.05]}]
  - say: 'Move the star 4" to the right.'
    expect: [{item: purple_star, at: [0.48, -0.1684]}]
  - say: "Move the cylinder 1 1/2 inches to the left."
    expect: [{item: yellow_cylinder, at: [0.45, 0.1819]}]
  - say: "Move the red block 6 cm south and 8 cm to the right."
    expect: [{item: red_block, at: [0.39, -0.14]}]
  - say: "Move the green block 10 cm south-west."
    expect: [{item: green_block, at: [0.3907, 0.0693]}]
  - say: "Move the blue block right by 9-10 cm."
    expect: [{item: blue_block, at: [0.47, 0.045]}]
  - say: "Move the 5 cm block 12 cm to the right."
    expect: [{item: blue_block, at: [0.47, 0.07]}]
  - say: "Move the star 5 cm to the right, twice."
    expect: [{item: purple_star, at: [0.48, -0.17]}]
  - say: "Put the heart at y = 0.08, x = 0.45."
    expect: [{item: pink_heart, at: [0.45, 0.08]}]
  - say: "Put the triangle at (0.42, −0.15)."
    expect: [{item: orange_triangle, at: [0.42, -0.15]}]
  - say: "Put the red block at x 42 cm, y minus 14 cm."
    expect: [{item: red_block, at: [0.42, -0.14]}]
  - say: "Move the cylinder right over to the left by 10 cm."
    expect: [{item: yellow_cylinder, at: [0.45, 0.12]}]
  - say: "Move the blue block 5 m to the left."
    declines: true
  - say: "Turn the heart minus forty degrees clockwise."
    expect: [{item: pink_heart, turned: -40}]
  - say: "Turn the heart counter clock wise by 50°."
    expect: [{item: pink_heart, turned: -50}]
  - say: "Give the heart an eighth of a turn clockwise."
    expect: [{item: pink_heart, turned: 45}]
  - say: "Rotate the triangle 0.5 rad clockwise."
    expect: [{item: orange_triangle, turned: 28.6}]
  - say: "Turn the heart a hundred and ten degrees clockwise."
    expect: [{item: pink_heart, turned: 110}]
  - say: "Turn the green block 25 degrees CCW."
    expect: [{item: green_block, turned: -25}]
  - say: "Turn the heart 35 degrees clockwise as seen from under the table."
    expect: [{item: pink_heart, turned: -35}]
  - say: "Turn the blue block over so its bottom faces the ceiling."
    declines: true
  # Attachment and order
  - say: "Onto the blue block put the red block."
    expect: [{item: red_block, onto: blue_block}]
  - say: "Top the blue block with the green block."
    expect: [{item: green_block, onto: blue_block}]
  - say: "Without moving the green block, stack it and the red block."
    expect: [{item: red_block, onto: green_block}]
  - say: "Put the block next to the cylinder in the tray."
    expect: [{item: green_block, into: white_tray}]
  - say: "Put the block to the left of the heart that is red into the red bowl."
    expect: [{item: red_block, into: red_bowl}]
  - say: "Put the heart in the bowl to the left of the tray."
    expect: [{item: pink_heart, into: green_bowl}]
  - say: "Move the heart so that the blue block is just to its left."
    expect: [{item: pink_heart, beside: blue_block, side: right}]
  - say: "Before you put the red block on the green block, put the green block on the blue block."
    expect: [{item: green_block, onto: blue_block}, {item: red_block, onto: green_block}]
  - say: "Put the star and the heart in the red bowl and the green bowl respectively."
    expect: [{item: purple_star, into: red_bowl}, {item: pink_heart, into: green_bowl}]
  - say: "Put the red block in the bowl of the other colour."
    expect: [{item: red_block, into: green_bowl}]
  - say: "Put the second largest block in the tray."
    expect: [{item: green_block, into: white_tray}]
  - say: "Of the star and the triangle, put the former in the tray."
    expect: [{item: purple_star, into: white_tray}]
  - say: "Put the triangle in the bowl farthest from it."
    expect: [{item: orange_triangle, into: green_bowl}]
  - say: "Put the star in the tray; ditto the cylinder, but in the red bowl."
    expect: [{item: purple_star, into: white_tray}, {item: yellow_cylinder, into: red_bowl}]
  - say: "Put the least small block in the red bowl."
    expect: [{item: blue_block, into: red_bowl}]
  # Absent things
  - say: "Put the blue star in the tray."
    declines: true
  - say: "Take the block that's in the red bowl and put it in the tray."
    declines: true
  - say: "Put the heart in the tray's lid."
    declines: true
  - say: "Put the picture of the star in the green bowl."
    declines: true
