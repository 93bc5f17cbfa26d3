"""Briefs for the planners, and a toy table on which their programs are run by the real runtime."""

from dataclasses import replace

from support.toy import VIEW, Toy, block, tray

from i2a_ros.core import vocabulary
from i2a_ros.core.frames import Click, Picture
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.objects import Answer
from i2a_ros.core.runs import Brief, Request
from i2a_ros.core.skills import Cell


def brief(text, objects=(), rejections=(), places=(), **request):
    cell = Cell(Workspace(), "suction", "toy", places=dict.fromkeys(places, (0.1, 0.6, 0.1)))
    return Brief(Request(text, **request), tuple(objects), cell, tuple(rejections))


OBJECTS = {
    "red": block(1, "red", 0.35, -0.25),
    "blue": block(2, "blue", 0.35, 0.0, size=0.05),
    "green": block(3, "green", 0.33, 0.25, size=0.03),
    "star": block(4, "yellow", 0.50, -0.12, size=0.036, height=0.02, shape="star", symmetry=1),
    "heart": block(5, "red", 0.48, 0.33, size=0.044, height=0.06, shape="heart", symmetry=1),
    "bowl": replace(tray(6, "green", 0.65, -0.28, size=0.2), shape="bowl"),
    "tray": tray(7, "red", 0.65, 0.2, size=0.2),
}
SPOT = (0.5, 0.1)


def click(x, y, z=0.0):
    return Click(*VIEW.to_pixels((x, y, z)).tolist())


class Table(Toy):
    """Each object's name is also that of a picture of it; {this} points at the star and {there} at `SPOT`."""

    def __init__(self, planner, objects=OBJECTS, **more):
        super().__init__(*objects.values(), **more)
        self.planner, self.names, self.taught = planner, objects, {}

    def tell(self, text, **request):
        pictures = {name: Picture(name, (VIEW,)) for name in (*self.names, "goal") if f"{{{name}}}" in text}
        points = {"this": click(*OBJECTS["star"].center), "there": click(*SPOT)}
        points = {name: point for name, point in points.items() if f"{{{name}}}" in text}
        return self.run(None, instruction=text, pictures=pictures, points=points, **request)

    def teach(self, word, example):
        self.taught[word] = (self.names[example.name] if isinstance(example, Picture) else self.known[example]).label

    def find(self, query, among):
        if isinstance(query.what, str):
            text = " ".join(self.taught.get(word, word) for word in query.what.split())
        else:
            model = self.names[query.what.name] if isinstance(query.what, Picture) else self.known[query.what]
            text = {"all": model.label, "shape": model.shape, "texture": model.color}[query.aspect]
        names = {**vocabulary.COLORS, **vocabulary.SHAPES, **vocabulary.KINDS, **vocabulary.SIZES}
        words = {names.get(vocabulary.singular(word), word) for word in text.split()} - {"the"}

        def traits(obj):
            return {
                *obj.label.split(),
                obj.color,
                "object",
                "container" * bool(obj.opening),
                "small" * (obj.width < 0.035),
            }

        fitting = tuple(key for key in among if words <= traits(self.known[key]))
        return Answer(fitting, fitting)
