# Model-written, with no sight of the code. Its writer had `onto: plate`, which the judge takes for a stack.
tables: tables.yaml
cases:
  # Kitchen
  - table: kitchen
    say: "Could you pop the orange in the bowl for me?"
    expect: [{item: orange, into: bowl}]
    then:
      - {say: "What's in the bowl now?", answer: ["orange"]}
      - {say: "Great, put it back where it was.", expect: [{item: orange}]}
  - table: kitchen
    say: "How many pieces of fruit are on the table?"
    answer: ["4|four"]
    then:
      - {say: "Which fruit is the smallest?", answer: ["strawberry"]}
      - {say: "Put that one in the bowl.", expect: [{item: strawberry, into: bowl}]}
      - {say: "Thanks, you can go home now."}
  - table: kitchen
    say: "Move the pear to the tray."
    expect: [{item: pear, into: tray}]
    then:
      - {say: "Same with the strawberry.", expect: [{item: strawberry, into: tray}]}
      - {say: "What's in the tray?", answer: ["pear", "strawberry"]}
      - {say: "Undo the last move.", expect: [{item: strawberry}]}
  - table: kitchen
    say: "Put that piece of fruit in the bowl."
    declines: true
    then:
      - {say: "The pear.", expect: [{item: pear, into: bowl}]}
      - {say: "Is the orange in the bowl?", answer: ["no"]}
  - table: kitchen
    say: "Tell me what you can see on the table."
    answer: ["banana", "orange", "pear", "strawberry", "sponge", "bowl", "tray"]
    then:
      - {say: "Okay, the sponge goes in the tray.", expect: [{item: sponge, into: tray}]}
      - {say: "Where's the sponge now?", answer: ["tray"]}
  - table: kitchen
    say: "Set the strawberry on top of the gelatin box."
    expect: [{item: strawberry, onto: gelatin_box}]
    then:
      - {say: "Where is the strawberry?", answer: ["box|gelatin"]}
      - {say: "Actually, undo that.", expect: [{item: strawberry}]}
      - {say: "Return to your home position."}
  - table: kitchen
    say: "Is there an apple on the table?"
    answer: ["no"]
    then:
      - {say: "Do we have a banana?", answer: ["yes"]}
      - {say: "Good, put it in the blue tray.", expect: [{item: banana, into: tray}]}
      - {say: "How many things are in the tray?", answer: ["1|one"]}
  - table: kitchen
    say: "Grab {this} and drop it in the tray."
    clicks: {this: gelatin_box}
    expect: [{item: gelatin_box, into: tray}]
    then:
      - {say: "Now do the same with {that}.", clicks: {that: orange}, expect: [{item: orange, into: tray}]}
      - {say: "Is there anything in the bowl?", answer: ["no|nothing|empty"]}
      - {say: "Put the orange back, please.", expect: [{item: orange}]}

  # Playroom
  - table: playroom
    say: "Put the ball in the bowl."
    declines: true
    then:
      - {say: "The tennis ball.", expect: [{item: tennis_ball, into: bowl}]}
      - {say: "What have we got in the bowl?", answer: ["tennis"]}
  - table: playroom
    say: "Can you move the ball onto the tray?"
    declines: true
    then:
      - {say: "{this}", clicks: {this: baseball}, expect: [{item: baseball, into: tray}]}
      - {say: "And the other ball too.", expect: [{item: tennis_ball, into: tray}]}
      - {say: "How many balls are in the tray now?", answer: ["2|two"]}
  - table: playroom
    say: "How many balls do you see?"
    answer: ["2|two"]
    then:
      - {say: "Which is the largest ball?", answer: ["baseball"]}
      - {say: "Put it in the bowl.", expect: [{item: baseball, into: bowl}]}
      - {say: "Now put it back.", expect: [{item: baseball}]}
      - {say: "Go home."}
  - table: playroom
    say: "Place the Rubik's cube in the white tray."
    expect: [{item: rubiks_cube, into: tray}]
    then:
      - {say: "Do the same for the foam brick.", expect: [{item: foam_brick, into: tray}]}
      - {say: "List what's in the tray.", answer: ["cube|rubik", "brick"]}
  - table: playroom
    say: "Is the tray empty?"
    answer: ["yes"]
    then:
      - {say: "Then let's put the banana in it.", expect: [{item: banana, into: tray}]}
      - {say: "Is the tray still empty?", answer: ["no"]}
      - {say: "All right, send the arm home."}
  - table: playroom
    say: "Stack the foam brick on the Rubik's cube."
    expect: [{item: foam_brick, onto: rubiks_cube}]
    then:
      - {say: "What's on top of the cube?", answer: ["brick"]}
      - {say: "Undo.", expect: [{item: foam_brick}]}
  - table: playroom
    say: "What is {this}?"
    clicks: {this: tennis_ball}
    answer: ["tennis"]
    then:
      - {say: "Stick it in the bowl, please.", expect: [{item: tennis_ball, into: bowl}]}
      - {say: "Sorry, I changed my mind. Move it to the tray.", expect: [{item: tennis_ball, into: tray}]}
      - {say: "Where did the tennis ball end up?", answer: ["tray"]}
  - table: playroom
    say: "Is there any fruit here?"
    answer: ["yes|banana"]
    then:
      - {say: "Put both balls in the tray.", expect: [{item: tennis_ball, into: tray}, {item: baseball, into: tray}]}
      - {say: "Put the baseball back where it came from.", expect: [{item: baseball}]}
      - {say: "What's left in the tray?", answer: ["tennis"]}

  # Workbench
  - table: workbench
    say: "Put the clamp in the green tray."
    expect: [{item: medium_clamp, into: tray}]
    then:
      - {say: "The golf ball as well.", expect: [{item: golf_ball, into: tray}]}
      - {say: "How many objects are in the tray?", answer: ["2|two"]}
      - {say: "That's all, head back to home."}
  - table: workbench
    say: "Are there any scissors on the bench?"
    answer: ["yes"]
    then:
      - {say: "Put them in the tray.", expect: [{item: scissors, into: tray}]}
      - {say: "Where are the scissors?", answer: ["tray"]}
  - table: workbench
    say: "Put the tool in the tray."
    declines: true
    then:
      - {say: "I mean the clamp.", expect: [{item: medium_clamp, into: tray}]}
      - {say: "Are the scissors in the tray?", answer: ["no"]}
      - {say: "Okay, put the clamp back.", expect: [{item: medium_clamp}]}
  - table: workbench
    say: "Pick up the golf ball and place it in the bowl."
    expect: [{item: golf_ball, into: bowl}]
    then:
      - {say: "Oops, undo that.", expect: [{item: golf_ball}]}
      - {say: "Put the strawberry in the bowl instead.", expect: [{item: strawberry, into: bowl}]}
      - {say: "What does the bowl have in it?", answer: ["strawberry"]}
  - table: workbench
    say: "What objects are there?"
    answer: ["scissors", "clamp", "brick", "golf", "strawberry"]
    then:
      - {say: "Which of them can you eat?", answer: ["strawberry"]}
      - {say: "I'd like the strawberry in the tray.", expect: [{item: strawberry, into: tray}]}
  - table: workbench
    say: "Put the hammer in the tray."
    declines: true
    then:
      - {say: "Oh, is there no hammer on the table?", answer: ["no"]}
      - {say: "Fine, put the foam brick in the tray.", expect: [{item: foam_brick, into: tray}]}
      - {say: "Please go back to the home pose."}
  - table: workbench
    say: "Take {this} and put it in {that}."
    clicks: {this: foam_brick, that: bowl}
    expect: [{item: foam_brick, into: bowl}]
    then:
      - {say: "Is the brick in the bowl?", answer: ["yes"]}
      - {say: "How many balls are on the table?", answer: ["1|one"]}
      - {say: "Move the ball into the tray.", expect: [{item: golf_ball, into: tray}]}
      - {say: "And back to where it was, please.", expect: [{item: golf_ball}]}

  # Pantry
  - table: pantry
    say: "Put the cup in the tray."
    declines: true
    then:
      - {say: "This one, {this}.", clicks: {this: c_cups}, expect: [{item: c_cups, into: tray}]}
      - {say: "How many cups are in the tray?", answer: ["1|one"]}
      - {say: "Now the other cup.", expect: [{item: b_cups, into: tray}]}
  - table: pantry
    say: "How many cups are there?"
    answer: ["2|two"]
    then:
      - {say: "Set the cup on the plate.", declines: true}
      - {say: "The smaller one.", expect: [{item: b_cups, into: plate}]}
      - {say: "Thanks. Put it back now.", expect: [{item: b_cups}]}
  - table: pantry
    say: "Lay the banana on the plate."
    expect: [{item: banana, into: plate}]
    then:
      - {say: "What's on the plate?", answer: ["banana"]}
      - {say: "Is there a bowl anywhere?", answer: ["no"]}
      - {say: "We're done, go to home."}
  - table: pantry
    say: "What fruit do we have?"
    answer: ["banana", "pear", "strawberry"]
    then:
      - {say: "Put the smallest fruit on the plate.", expect: [{item: strawberry, into: plate}]}
      - {say: "Do that with the pear too.", expect: [{item: pear, into: plate}]}
      - {say: "How many fruits are on the plate?", answer: ["2|two"]}
  - table: pantry
    say: "The pear needs to go in the gray tray."
    expect: [{item: pear, into: tray}]
    then:
      - {say: "Remind me, where's the pear?", answer: ["tray"]}
      - {say: "Take it out of the tray and put it on the plate.", expect: [{item: pear, into: plate}]}
      - {say: "Is the tray empty now?", answer: ["yes"]}
  - table: pantry
    say: "Move that fruit over to the tray."
    declines: true
    then:
      - {say: "Sorry, I meant {this}.", clicks: {this: strawberry}, expect: [{item: strawberry, into: tray}]}
      - {say: "Same thing with the banana.", expect: [{item: banana, into: tray}]}
      - {say: "Can you undo that last one?", expect: [{item: banana}]}
      - {say: "So what is in the tray?", answer: ["strawberry"]}
  - table: pantry
    say: "Is there anything on the plate?"
    answer: ["no|nothing|empty"]
    then:
      - {say: "Put {this} on it.", clicks: {this: pear}, expect: [{item: pear, into: plate}]}
      - {say: "Next, the bigger cup into the tray.", expect: [{item: c_cups, into: tray}]}
      - {say: "Return the pear to its original spot.", expect: [{item: pear}]}
      - {say: "Okay, home the robot."}
