"""Input past a limit is refused at once, in a process that has too little memory to take it in."""

import json
import os
import resource

import pytest
from PIL import Image
from support.cli import i2a_json

from i2a_ros.core import limits

MEMORY, CPU_SECONDS = 1_500_000_000, 30


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def written(path, text):
    path.write_text(text)
    return path


def long_instruction(folder):
    return ["Put the red block into the bowl, then " * 3000], f"{limits.MAX_INSTRUCTION_CHARS:,}"


def huge_picture(folder):
    Image.new("1", (13_000, 13_000)).save(folder / "huge.png")
    return ["Put {a} into the bowl.", "--image", f"a={folder / 'huge.png'}"], f"{limits.MAX_PIXELS:,}"


def many_pictures(folder):
    return ["Do it.", *(f"--image=p{k}=absent.png" for k in range(500))], f"limit is {limits.MAX_PICTURES}"


def many_objects(folder):
    objects = [{"name": k, "shape": "block", "at": [0.5, 0]} for k in range(2000)]
    return ["Do it.", "--scene", written(folder / "a.yaml", json.dumps({"objects": objects}))], str(limits.MAX_OBJECTS)


def aliases_that_multiply(folder):
    levels = ["&a0 [x]", *(f"&a{k + 1} [{', '.join([f'*a{k}'] * 10)}]" for k in range(12))]
    return ["Do it.", "--scene", written(folder / "a.yaml", f"objects: [{', '.join(levels)}]")], "objects[0]"


def endless_file(folder):
    return ["Do it.", "--config", "/dev/zero"], f"{limits.MAX_TEXT_FILE_BYTES:,}"


def long_program(folder):
    return ["--program", written(folder / "a.py", "observe()\n" * 50_000)], f"{limits.MAX_PROGRAM_CHARS:,}"


def many_moves(folder):
    program = "block = find('red block')\nwhile True:\n    pick_place(block, block, turn=20)"
    return ["--program", written(folder / "a.py", program)], "runtime.max_moves"


@pytest.mark.parametrize(
    "case",
    [
        long_instruction,
        huge_picture,
        many_pictures,
        many_objects,
        aliases_that_multiply,
        endless_file,
        long_program,
        many_moves,
    ],
)
def test_past_a_limit_comes_a_refusal_that_names_it(case, tmp_path):
    arguments, limit = case(tmp_path)
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # each thread's buffers count against the cap
    _, result = i2a_json("run", *arguments, preexec_fn=capped, env=one_thread)
    assert (result["status"], result["motions"]) == ("refused", 0)
    assert limit in result["message"]
