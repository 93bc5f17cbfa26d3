"""Model-labelled boxes (u0, v0, u1, v1) around the nine objects that two of the `ucn` frames share."""

BOXES = {
    "ucn/000000-color.png": {
        "yellowbottle": (252, 42, 318, 160),
        "orangedrill": (308, 92, 425, 224),
        "darkmug": (170, 143, 238, 239),
        "redbox": (413, 151, 591, 328),
        "smallcan": (151, 229, 198, 297),
        "meattin": (25, 261, 121, 354),
        "tealbowl": (164, 308, 303, 438),
        "whitebowl": (357, 316, 487, 433),
        "soupcan": (499, 315, 585, 411),
    },
    "ucn/000002-color.png": {
        "yellowbottle": (146, 68, 236, 211),
        "orangedrill": (333, 98, 445, 202),
        "darkmug": (418, 82, 519, 187),
        "redbox": (197, 0, 329, 147),
        "smallcan": (290, 171, 332, 246),
        "meattin": (102, 215, 203, 300),
        "tealbowl": (247, 158, 380, 267),
        "whitebowl": (400, 205, 537, 309),
        "soupcan": (104, 130, 192, 238),
    },
}
