"""`i2a teach`: a named place."""

from __future__ import annotations

import re
from typing import Annotated

import typer

from i2a_ros.cli import cell_options, graph_options, options, output
from i2a_ros.core.errors import BadInput, Fault

_NAME = re.compile(r"\w[\w -]{0,59}")


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What instructions will call the place.")],
    profile: cell_options.Profile = "",
    namespace: graph_options.Namespace = "",
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Save where the tool's tip is now as a named place. First guide it to the surface that objects are to stand on."""
    from i2a_ros.core.pose import Pose
    from i2a_ros.motion.kinematics import Kinematics

    name = " ".join(name.split())
    if not _NAME.fullmatch(name):
        raise BadInput(f"A place's name has up to 60 letters, digits, spaces and hyphens, unlike {name!r:.80}.")
    with cell_options.connect(cell_options.cell(profile, namespace, config)) as drivers:
        kinematics, state = Kinematics(drivers.profile), drivers.joints().fresh()
    if not state.still:
        raise Fault("The arm is moving. Let it come to rest at the place, and try again.")
    x, y, z = (round(value, 4) for value in kinematics.tool_pose(state.positions).position)
    if z < (lowest := drivers.profile.lowest_height) - 0.01:
        raise BadInput(f"The tip is at z = {z:g} m, below the profile's lowest_height of {lowest:g} m.")
    kinematics.reach(Pose.downward((x, y, z), kinematics.easy_yaw((x, y, z))))  # as most skills come
    drivers.files.teach(name, (x, y, z))
    if as_json:
        output.print_json({"name": name, "position": [x, y, z], "file": str(drivers.files.places)})
    else:
        output.say(f"Saved {name!r} at ({x:g}, {y:g}, {z:g}) m in {drivers.files.places}.")
        output.say("A graph that is running knows it once it is started again.")
