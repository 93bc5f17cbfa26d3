"""Build i2a_msgs with the ROS wheels, into the virtual environment that runs this script."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np

PREFIX = Path(sys.prefix)
SOURCE = Path(__file__).resolve().parents[1] / "i2a_msgs"
BUILD = PREFIX / "build" / "i2a_msgs"
LOG = BUILD / "build.log"
LOG_LINES_SHOWN = 40


def mend_include_paths() -> None:
    """The wheels name the Python and numpy headers of the machine that built them; name ours."""
    ours = f'"{sysconfig.get_path("include")};{np.get_include()}"'
    for path in PREFIX.glob("share/*/cmake/*rosidl_generator_pyExport.cmake"):
        text = path.read_text()
        mended = re.sub(r'(?<=INTERFACE_INCLUDE_DIRECTORIES )"/.*"', lambda _: ours, text)
        if mended != text:
            path.write_text(mended)


def cmake(*arguments: str | Path) -> None:
    environment = os.environ | {
        "PATH": f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}",
        # A ROS installation that the shell has sourced must not be mixed with the wheels.
        "AMENT_PREFIX_PATH": str(PREFIX),
        "CMAKE_PREFIX_PATH": str(PREFIX),
        "PYTHONPATH": "",
        "MAKEFLAGS": "",
    }
    with LOG.open("a") as log:
        done = subprocess.run([PREFIX / "bin" / "cmake", *arguments], env=environment, stdout=log, stderr=log)
    if done.returncode:
        tail = "\n".join(LOG.read_text().splitlines()[-LOG_LINES_SHOWN:])
        sys.exit(f"{tail}\n\ni2a_msgs did not build. It needs a C++ compiler and Python's headers. See {LOG}.")


def main() -> None:
    print("Building i2a_msgs; the first time takes a minute or two.", flush=True)
    BUILD.mkdir(parents=True, exist_ok=True)
    LOG.unlink(missing_ok=True)
    mend_include_paths()
    cmake(
        *("-S", SOURCE, "-B", BUILD, "-Wno-dev"),
        "-DBUILD_TESTING=OFF",
        f"-DCMAKE_INSTALL_PREFIX={PREFIX}",
        f"-DPython3_EXECUTABLE={sys.executable}",
    )
    cmake("--build", BUILD, "--parallel", str(len(os.sched_getaffinity(0))))
    for folder in (Path(sysconfig.get_path("purelib")), PREFIX / "share"):
        shutil.rmtree(folder / "i2a_msgs", ignore_errors=True)
    cmake("--install", BUILD)


if __name__ == "__main__":
    main()
