"""The sizes past which input is refused at once. Each is well above real use."""

MAX_INSTRUCTION_CHARS = 2_000
MAX_PROGRAM_CHARS = 20_000
MAX_PICTURES = 32  # in one instruction; the same holds for clicks
MAX_PIXELS = 50_000_000  # in one picture: a 48-megapixel phone photo fits
MAX_OBJECTS = 200  # in a scene file or a frame
MAX_TEXT_FILE_BYTES = 1_000_000
