"""A goal, a question and a follow-up, on the simulator."""

import i2a_ros

with i2a_ros.simulate(config={"runtime": {"animation": False}}) as robot:
    for words in ("Put the red block into the green bowl.", "What is in the green bowl?", "Now put it back."):
        result = robot.run(words)
        print(words, "->", result.status, result.answer)
