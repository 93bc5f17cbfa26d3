"""Point at an object, follow and approve the run, and read its record."""

import i2a_ros


def approve(progress: i2a_ros.Progress) -> bool:
    return len(progress.planned) == 1


with i2a_ros.simulate(config={"runtime": {"animation": False}}) as robot:
    smallest = min(robot.look().objects, key=lambda thing: thing.size)
    result = robot.run(
        "Put {this} into the tray.",
        points={"this": smallest.pixel},
        on_progress=lambda progress: print(progress.stage, progress.message),
        approve=approve,
    )

record = i2a_ros.open_record(result.report)
print(result.status, f"in {sum(way.times[-1] for way in record.trajectories()):.1f} s of motion")
