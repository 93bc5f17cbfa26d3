from typing import Literal, NoReturn

# Metres and degrees, as seen from above: right is +y, and south (down, the front) is +x.
Position = tuple[float, float]
Aspect = Literal["all", "shape", "texture"]
Side = Literal["left", "right", "north", "south"]
Measure = Literal["size", "height", "length", "brightness", "left", "right", "north", "south"]

class Obj:
    """A snapshot of an object: it keeps these values after the object moves."""

    id: int
    color: str
    pattern: str  # "" if plain
    shape: str
    position: Position
    yaw: float  # of its long side; turn=yaw squares it with the table
    size: float  # width from above
    height: float
    length: float
    brightness: float  # 0 to 1
    is_container: bool

class Picture: ...
class Point: ...
class Place: ...

Examples = list[tuple[Picture, Picture]]  # (more, less): the measure is worked out from them

def observe() -> list[Obj]:
    """Every object in view now, the top of a pile first."""

def picture(name: str) -> Picture:
    """The picture that the instruction calls {name}."""

def point(name: str) -> Point:
    """The click that the instruction calls {name}."""

def place(name: str) -> Place:
    """One of the listed Places, in view or not."""

def find(what: str | Picture | Point | Obj, among: list[Obj] | None = None, by: Aspect = "all") -> Obj:
    """The one object that fits words of appearance ("small red block"), a picture or a click, or
    that looks like another object. "texture" is colour and pattern. Raises if none or several do."""

def find_all(what: str | Picture | Point | Obj, among: list[Obj] | None = None, by: Aspect = "all") -> list[Obj]:
    """All that fit, maybe none. Given an Obj: the others like it."""

def only(objects: list[Obj], description: str = "object") -> Obj:
    """The single item. Raises if there are none or several."""

def objects_in(scene: Picture) -> list[Obj]:
    """The one or many objects that a picture shows. They can be measured, searched with `among` and
    be targets, but not be moved: find(shown) gives the real one."""

def match(wanted: list[Obj], among: list[Obj] | None = None) -> list[Obj]:
    """Each wanted object's own look-alike on the table, in order. Raises, naming any missing."""

def angle_between(start: Obj, end: Obj) -> float:
    """The clockwise turn that makes start look like end."""

def teach(word: str, example: Picture | Obj) -> None:
    """Let find understand a new word."""

def most(objects: list[Obj], measure: Measure | Examples) -> Obj:
    """The largest, tallest, leftmost and so on. Raises on a tie."""

def least(objects: list[Obj], measure: Measure | Examples) -> Obj: ...
def ranked(objects: list[Obj], measure: Measure) -> list[Obj]:
    """Sorted, most first."""

def nearest(objects: list[Obj], to: Obj | Position | Point | Place) -> Obj: ...
def farthest(objects: list[Obj], to: Obj | Position | Point | Place) -> Obj: ...
def related(
    relation: Side | Literal["in", "on", "under", "near"], anchor: Obj, among: list[Obj] | None = None
) -> list[Obj]:
    """All that are left of, in, on ... the anchor, nearest first. With earlier snapshots as anchor
    and `among`: as they stood then."""

def to_table(pixel: Point | tuple[float, float]) -> Position: ...
def free_spot(obj: Obj, near: Obj | Position | None = None, side: Side | None = None) -> Position:
    """Bare table with room for obj, closest to `near`; with `side`, on that side of it. Use it for
    "next to", "left of", "aside" and "out of"."""

def pick_place(obj: Obj, to: Obj | Position | Point | Place, turn: float = 0, offset: Position = (0, 0)) -> None:
    """Put obj on or in `to`, turned clockwise. `offset` shifts it from the target's centre. Objects
    sent to one container are spread out. For a tower, put each on the one before. To turn in
    place, pass obj as `to`. Nothing may lie on or in obj."""

def push(obj: Obj, to: Obj | Position | Point, avoid: list[Obj] | None = None, short_of: Obj | None = None) -> None:
    """Slide obj along the table to a position or into a flat zone, never touching `avoid` nor
    passing the line `short_of`."""

def arrange(goal: list[Obj], relative_to: Obj | None = None) -> None:
    """Move and turn objects until they stand as in `goal`: earlier snapshots, or objects_in a
    picture. Clears what is in the way. With `relative_to`, an item of `goal`, that one stays where
    it is on the table and the others are laid out relative to it."""

def refuse(reason: str) -> NoReturn:
    """End the run because the instruction cannot or should not be done."""
