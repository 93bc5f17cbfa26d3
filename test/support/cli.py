"""The `i2a` command, in a process of its own."""

import json
import subprocess
import sys


def i2a(*arguments, **options):
    command = [sys.executable, "-m", "i2a_ros.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **{"timeout": 300, **options})


def i2a_json(*arguments, **options):
    """The exit code, and the one document on standard output."""
    done = i2a(*arguments, "--json", **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, json.loads(done.stdout)
