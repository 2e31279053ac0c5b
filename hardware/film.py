"""Recorded refreshes, written as a video, a GIF or a folder of PNGs."""

import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image

from records.errors import UserError

_GIF_HZ = 50  # browsers slow a faster GIF down


class Film:
    """Each distinct picture is stored once, with the number of refreshes that it lasts."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self.refreshes: list[Path] = []

    def add(self, picture: Image.Image) -> None:
        self.refreshes.append(self._scratch / f"{len(self.refreshes)}.png")
        picture.save(self.refreshes[-1], compress_level=1)

    def repeat(self) -> None:
        self.refreshes.append(self.refreshes[-1])

    def write_pngs(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for number, picture in enumerate(self.refreshes):
            shutil.copyfile(picture, folder / f"{number:05}.png")

    def write_video(self, path: Path, refresh_hz: float) -> None:
        entries = [
            f"file {picture.name}\noption framerate {refresh_hz}\nduration {repeats / refresh_hz}\n"
            for picture, repeats in Counter(self.refreshes).items()
        ]
        entries.append(entries[-1])  # ffmpeg holds a picture only until the next one starts
        length = ["-t", str(len(self.refreshes) / refresh_hz)]
        script = self._scratch / "film.txt"
        script.write_text("".join(entries), encoding="utf-8")
        if path.suffix.lower() == ".gif":
            palette = "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"
            options = ["-vf", f"{palette}:dither=none,fps={min(refresh_hz, _GIF_HZ)}"]
        else:
            even = "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p"  # what players accept
            options = ["-vf", f"{even},fps={refresh_hz}", "-preset", "ultrafast", "-crf", "12"]
        draft = self._scratch / f"film{path.suffix}"
        source = ["-v", "error", "-nostdin", "-f", "concat", "-safe", "0", "-i", str(script)]
        command = [get_ffmpeg_exe(), *source, *options, *length, str(draft)]
        done = subprocess.run(command, capture_output=True)
        if done.returncode:
            raise UserError(f"{path} could not be encoded: {done.stderr.decode(errors='replace')}")
        shutil.move(draft, path)


@contextmanager
def filming(out: Path, refresh_hz: float) -> Iterator[Film]:
    """A film that is written to `out` once it is complete."""
    is_video = out.suffix.lower() in (".mp4", ".gif")
    if out.suffix and not is_video and not out.is_dir():
        raise UserError(f"{out} is no .mp4, .gif or folder. Change its ending, or leave it off.")
    if out.exists() and (is_video or not out.is_dir() or any(out.iterdir())):
        raise UserError(f"{out} already exists. Choose another --out, or remove it.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        film = Film(Path(scratch))
        yield film
        if is_video:
            film.write_video(out, refresh_hz)
        else:
            film.write_pngs(out)
