"""A skill of your own. With this folder on PYTHONPATH, `skills: [own_skill]` gives it to the commands too."""

import i2a_ros


@i2a_ros.skill
def shelve(robot: i2a_ros.Robot, thing: i2a_ros.Obj) -> int:
    """Put a thing in the bowl, and say how many things that holds."""
    bowl = robot.find("bowl")
    robot.pick_place(thing, bowl)
    return len(robot.related("in", bowl))


if __name__ == "__main__":
    with i2a_ros.simulate(skills=[shelve], config={"runtime": {"animation": False}}) as robot:
        result = robot.run(program='answer(shelve(find("star")))')
        print(result.status, result.answer)
