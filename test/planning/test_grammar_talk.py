"""What people say beyond plain commands: statements, second thoughts, conditions, and what is to stay."""

import pytest
from support.told import assert_does, assert_refuses, each_of

DONE = {
    "star>tray": [
        "star -> tray",
        "yellow star red tray",
        "Object: star. Destination: tray.",
        "Into the tray with the star!",
        "The tray gets the star",
        "Instead of the bowl, use the tray for the star",
        "There's a star on the table. It needs to end up in the tray.",
        "The one I clicked, {this}, is defective. Reject it to the tray.",
        "Here is a photo: {star}. Put that object in the tray.",
        "Put the star, not the heart, in the tray",
        "Put the star in the right container, not the left one",
        "Put the star in the bowl. No wait, the tray.",
        "Put the heart, sorry, the star in the tray",
        "Don't put the star in the bowl, put it in the tray",
        "Put the star in the tray and leave the rest alone",
        "Grab the star, carry it to the tray and let go",
        "Carry the star over the tray and drop it in",
        "Gather up the star and put it in the tray",
        "If there is a star, put it in the tray",
        "If there is a ring, put it in the bowl, otherwise put the star in the tray",
        "If the star is left of the heart, put it in the tray; if not, put it in the bowl",
        "Of the star and the heart, take the one furthest left and put it in the tray",
        "Put the object at (0.5, -0.12) in the tray",
        "Put the star in the tray, if there is one",
    ],
    "red>bowl": [
        "Put the block in the top left corner in the bowl",
        "Put the block that is neither the largest nor the smallest in the bowl",
        "Put the closest block to the bowl in it",
        "The block nearest the bowl, put it in there",
        "Put the red block in the container of a different colour",
    ],
    "blue>tray": [
        "Put the block that has no matching container in the tray",
        "Put the block nearest the star in the tray",
    ],
    "green>blue": ["Take the smallest of the blocks and rest it on the largest", "Stack green on blue"],
    "{red>tray green>tray}": [
        "Don't touch the blue block; put the other two blocks in the tray",
        "Put the blocks in the tray, but leave the blue one where it is",
        "Put two blocks, red and green, in the tray",
        "Put all but the largest block in the tray",
        "Put the red block in the tray, and the green block too",
    ],
    "{red>tray green>bowl}": ["Each block that has a matching container goes in that container"],
    "{star>tray heart>tray green>tray}": [
        "Put {star}, {heart} and {green} in the tray",
        "Put {this}, {heart}, {green} in the tray",
    ],
    "star>bowl heart>tray": [
        "Put the star and the heart in the bowl and the tray respectively",
        "1. star to bowl 2. heart to tray",
        "Make sure the star is in the bowl and the heart is in the tray",
        "Put the star in the left container and the heart in the right",
        "Put the star in the bowl and the heart in the container that is empty",
    ],
    "blue>tray red>blue": [
        "Put the blue block in the tray, then stack the red block on it",
        "Put the blue block in the tray and the red one on top",
        "Put the blue block on the tray, then put the red block on top of that block",
    ],
    "red>blue green>red": [
        "Stack the blocks: blue first, then red, then green",
        "Stack the green block on the red block on the blue block",
        "Put the green block on the red one and the red one on the blue one",
        "Stack the red block on the blue one, then crown the tower with the green one",
        "Build a three-block tower, largest to smallest",
    ],
    "star@-45": [
        "Apply a -45 degree rotation (i.e. counter-clockwise) to the star",
        "star: rotate pi/4 radians ccw",
        "Rotate the star 30 degrees anticlockwise. Sorry, I meant 45.",
        "Pick up the star, turn it an eighth of a turn to the left, and put it back down",
    ],
    "star@-20 star@-20": [
        "Turn the star 20 degrees anticlockwise, then another 20",
        "Turn the star 20 degrees anticlockwise twice",
    ],
    "star@50 star@-20": ["Rotate the star 50 degrees, then 20 degrees back the other way"],
    "star@30 heart@-30": ["Turn the star 30 degrees and the heart the same amount the other way"],
    "star:0.47,-0.07": ["Move the star 5 cm right and 3 cm up in the image", "Move the star by (-0.03, 0.05)"],
    "star:0.45,-0.12": ["Move the star 5 cm away from me", "Translate the star by -50 mm along x"],
    "star:0.43,-0.06": ["Move the star 9 cm towards the blue block"],
    "star:0.35,0.10": ["Put the star next to the blue block, on its right, 10 cm away"],
    "star>bowl heart>tray heart:0.48,0.33": [
        "Put the star in the bowl and the heart in the tray; then undo the last move"
    ],
    "star>bowl red:0.50,-0.12": ["Put the star in the bowl, then move the red block to the star's old spot"],
}

REFUSED = {
    "Put the star in the tray, but leave the star alone": "left alone",
    "Leave the star alone and make the table look like {goal}": "left alone",
    "If there is a ring, put it in the tray": "does not hold",
    "If there is a ring, put it in the tray. Put the star in the bowl.": "does not understand",
    "The star is in the bowl. Put it in the tray.": "no star",
    "Put the star in the tray and move the heart to its old spot": "not moved",
    "Put the star in the tray and the red block where the heart was": "still taken",
    "Put the star where the heart is": "where the heart is",
    "Move the star 5 cm right, then 3 cm back": "3 cm back",
    "Turn the star 30 degrees the other way": "no earlier turn",
    "Put a block, the blue one, in the tray": "the blue one",
    "Put the blocks in the tray, not the green one": "not the green one",
    "Put the star above the blue block": "on top of it, or behind",
    "Lift the star 5 cm up": "cannot lift",
    "Stack the blocks: blue, red": "Not every object",
    "Dry run: put the star in the tray": "dry",
    "Could you not put the star in the tray": "not",
}


@pytest.mark.parametrize(("text", "expected"), each_of(DONE))
def test_does_what_is_meant(text, expected):
    assert_does(text, expected)


@pytest.mark.parametrize(("text", "named"), REFUSED.items())
def test_refuses_what_is_open_to_doubt(text, named):
    assert_refuses(text, named)
