# Model-written, with no sight of the code.
tables: tables.yaml
cases:
  - table: kitchen
    say: "Could you put the banana in the tray?"
    expect: [{item: banana, into: tray}]
    then:
      - {say: "What's in the tray now?", answer: ["banana"]}
      - {say: "Okay, now put it back.", expect: [{item: banana}]}
  - table: kitchen
    say: "How many pieces of fruit are there?"
    answer: ["4"]
    then:
      - {say: "Pop the strawberry in the bowl.", expect: [{item: strawberry, into: bowl}]}
      - {say: "Is the bowl empty?", answer: ["no"]}
  - table: kitchen
    say: "Put that piece of fruit in the bowl."
    declines: true
    then:
      - {say: "The orange.", expect: [{item: orange, into: bowl}]}
      - {say: "Thanks, you can go home now."}
  - table: kitchen
    say: "Where's the sponge?"
    then:
      - {say: "Put it in the tray please.", expect: [{item: sponge, into: tray}]}
      - {say: "Same with the pear.", expect: [{item: pear, into: tray}]}
      - {say: "How many things are in the tray?", answer: ["2"]}
  - table: kitchen
    say: "Is there an apple on the table?"
    answer: ["no"]
    then:
      - {say: "What about a pear?", answer: ["yes"]}
      - {say: "Great, put that in the bowl.", expect: [{item: pear, into: bowl}]}
  - table: kitchen
    say: "move the jello box to the tray"
    expect: [{item: gelatin_box, into: tray}]
    then:
      - {say: "oops, undo that", expect: [{item: gelatin_box}]}
      - {say: "what's in the tray", answer: ["nothing"]}
  - table: kitchen
    say: "What fruit do you see?"
    answer: ["banana", "orange", "pear", "strawberry"]
    then:
      - {say: "Which one is the smallest?", answer: ["strawberry"]}
      - {say: "Put it on the blue tray.", expect: [{item: strawberry, into: tray}]}
  - table: kitchen
    say: "Put {this} in the bowl."
    clicks: {this: orange}
    expect: [{item: orange, into: bowl}]
    then:
      - {say: "Actually, I'd rather have it in the tray.", expect: [{item: orange, into: tray}]}
      - {say: "Is there anything left in the bowl?", answer: ["no|nothing"]}
  - table: playroom
    say: "Put the ball in the bowl."
    declines: true
    then:
      - {say: "The tennis ball.", expect: [{item: tennis_ball, into: bowl}]}
      - {say: "What's in the bowl?", answer: ["ball"]}
  - table: playroom
    say: "How many balls are on the table?"
    answer: ["2"]
    then:
      - {say: "Put them both in the tray.", expect: [{item: tennis_ball, into: tray}, {item: baseball, into: tray}]}
      - {say: "Go home."}
  - table: playroom
    say: "Turn the Rubik's cube 30 degrees clockwise."
    expect: [{item: rubiks_cube, turned: 30}]
    then:
      - {say: "Now drop it in the tray.", expect: [{item: rubiks_cube, into: tray}]}
      - {say: "Is the cube in the tray?", answer: ["yes"]}
  - table: playroom
    say: "Can you move the ball to the tray?"
    declines: true
    then:
      - {say: "{this}", clicks: {this: baseball}, expect: [{item: baseball, into: tray}]}
      - {say: "And the other one too.", expect: [{item: tennis_ball, into: tray}]}
      - {say: "How many balls are in the tray now?", answer: ["2"]}
  - table: playroom
    say: "What's on the table?"
    answer: ["banana", "ball|balls|baseball", "cube", "brick|block"]
    then:
      - {say: "Put the brick in the bowl.", expect: [{item: foam_brick, into: bowl}]}
      - {say: "Put it back where it was.", expect: [{item: foam_brick}]}
  - table: playroom
    say: "Is there anything to eat here?"
    answer: ["yes|banana"]
    then:
      - {say: "Where is the banana?"}
      - {say: "Stick it in the white tray for me.", expect: [{item: banana, into: tray}]}
  - table: playroom
    say: "Put the baseball to the left of the Rubik's cube."
    expect: [{item: baseball, beside: rubiks_cube, side: left}]
    then:
      - {say: "No, undo that.", expect: [{item: baseball}]}
      - {say: "Back to your home position, please."}
  - table: workbench
    say: "Do you see any scissors?"
    answer: ["yes"]
    then:
      - {say: "Put them in the tray.", expect: [{item: scissors, into: tray}]}
      - {say: "Do the same with the clamp.", expect: [{item: medium_clamp, into: tray}]}
      - {say: "What's in the tray?", answer: ["scissors", "clamp|clip"]}
      - {say: "That's all, go home."}
  - table: workbench
    say: "Golf ball in the bowl please."
    expect: [{item: golf_ball, into: bowl}]
    then:
      - {say: "The strawberry as well.", expect: [{item: strawberry, into: bowl}]}
      - {say: "How many things are in the bowl?", answer: ["2"]}
  - table: workbench
    say: "Put the tool in the tray."
    declines: true
    then:
      - {say: "I meant the clamp.", expect: [{item: medium_clamp, into: tray}]}
      - {say: "Where are the scissors?"}
  - table: workbench
    say: "Move the brick 10 cm to the left."
    expect: [{item: foam_brick, at: [0.33, 0.18]}]
    then:
      - {say: "Hmm, move it back.", expect: [{item: foam_brick}]}
      - {say: "Is the tray empty?", answer: ["yes"]}
  - table: workbench
    say: "Is there a hammer?"
    answer: ["no"]
    then:
      - {say: "Which tools are there, then?", answer: ["scissors", "clamp|clip"]}
      - {say: "Okay, put the scissors on the green tray.", expect: [{item: scissors, into: tray}]}
  - table: workbench
    say: "What is {this}?"
    clicks: {this: strawberry}
    answer: ["strawberry"]
    then:
      - {say: "That belongs in the bowl.", expect: [{item: strawberry, into: bowl}]}
      - {say: "What's in the bowl now?", answer: ["strawberry"]}
  - table: workbench
    say: "Put the golf ball away."
    declines: true
    then:
      - {say: "In the tray.", expect: [{item: golf_ball, into: tray}]}
      - {say: "Is the ball in the bowl?", answer: ["no"]}
  - table: pantry
    say: "Put the cup on the tray."
    declines: true
    then:
      - {say: "The blue one.", expect: [{item: b_cups, into: tray}]}
      - {say: "Now the green one.", expect: [{item: c_cups, into: tray}]}
  - table: pantry
    say: "Which is the largest fruit?"
    answer: ["banana"]
    then:
      - {say: "Put it on the plate.", expect: [{item: banana, into: plate}]}
      - {say: "What's on the plate?", answer: ["banana"]}
  - table: pantry
    say: "Put the pear and the strawberry on the plate."
    expect: [{item: pear, into: plate}, {item: strawberry, into: plate}]
    then:
      - {say: "How many things are on the plate?", answer: ["2"]}
      - {say: "Now put them back.", expect: [{item: pear}, {item: strawberry}]}
  - table: pantry
    say: "How many cups do we have?"
    answer: ["2"]
    then:
      - {say: "Move the cup onto the plate.", declines: true}
      - {say: "I mean {this}.", clicks: {this: c_cups}, expect: [{item: c_cups, into: plate}]}
  - table: pantry
    say: "Put the orange on the plate."
    declines: true
    then:
      - {say: "Oh. What fruit is there?", answer: ["banana", "pear", "strawberry"]}
      - {say: "Then put the pear on the plate.", expect: [{item: pear, into: plate}]}
  - table: pantry
    say: "I'd like the strawberry on the tray."
    expect: [{item: strawberry, into: tray}]
    then:
      - {say: "Sorry, I meant the plate.", expect: [{item: strawberry, into: plate}]}
      - {say: "What is in the tray?", answer: ["nothing"]}
  - table: pantry
    say: "Where is the pear?"
    then:
      - {say: "Rotate it 45 degrees counterclockwise.", expect: [{item: pear, turned: -45}]}
      - {say: "Perfect. Go home."}
  - table: playroom
    say: "Is there anything in the tray?"
    answer: ["no|nothing"]
    then:
      - {say: "Put the cube in there.", expect: [{item: rubiks_cube, into: tray}]}
      - {say: "Do that with the foam brick too.", expect: [{item: foam_brick, into: tray}]}
      - {say: "What's in there now?", answer: ["cube", "brick|block"]}
