"""`motionlab replay`"""

from pathlib import Path
from typing import Annotated

import typer


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A session's CSV.")],
    trial: Annotated[int, typer.Option(metavar="N", help="As in the column trial.")],
    out: Annotated[
        Path, typer.Option(metavar="PATH", help="An .mp4, a .gif, or a folder for PNGs.")
    ],
    study: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to look for FILE if it is not found here.")
    ] = Path(),
) -> None:
    """Draw a logged trial again with the real renderer, one picture per refresh."""
    from experiments.replay import LoggedTrial
    from hardware.film import filming
    from hardware.virtual_screen import ensure_screen

    logged = LoggedTrial(file if file.exists() else study / file, trial)
    screen, look = logged.screen, logged.experiment.look
    with filming(out, screen.refresh_hz) as film:
        ensure_screen()
        from hardware.recorder import open_recorder

        with open_recorder(screen, look, logged.answer, film, has_sound=logged.had_sound) as rig:
            logged.run(rig)
            rig.wait_out_rest()
    typer.echo(f"Wrote {len(film.refreshes)} refreshes at {screen.refresh_hz:g} Hz to {out}")
    if late := logged.row["frames_late"]:
        typer.echo(f"This is the trial as planned. In the session, {late} refreshes were late.")
