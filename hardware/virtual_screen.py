"""A virtual X screen, for a demo or a replay on a Linux machine that has none."""

import os
import shlex
import shutil
import subprocess
import sys

from records.errors import UserError


def ensure_screen() -> bool:
    """Start Xvfb if there is no screen, and say whether that was needed."""
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        return False
    if not shutil.which("Xvfb"):
        raise UserError("There is no screen, and no Xvfb to stand in. On Debian, install xvfb.")
    # With -terminate it ends when our connection does, however this process ends.
    server = subprocess.Popen(
        shlex.split("Xvfb -displayfd 1 -screen 0 1280x800x24 -nolisten tcp -terminate"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert server.stdout
    if not (number := server.stdout.readline().decode().strip()):
        raise UserError("Xvfb did not start. Run it by hand to see why, or set DISPLAY.")
    os.environ["DISPLAY"] = f":{number}"

    import pyglet.canvas

    pyglet.canvas.get_display()
    return True
