import json

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from stimuli.dots import DotField
from stimuli.geometry import Screen


def pictures(folder):
    return (np.asarray(Image.open(path)) for path in sorted(folder.iterdir()))


def test_a_dot_trial_as_pngs_and_video(lab):
    lab.do("simulate same-different-demo")
    row, line = lab.rows()[1], f"replay {lab.csv} --trial 2 --out"
    lab.do(f"{line} frames")
    frames = list(pictures(lab.root / "frames"))
    assert frames[0].shape == (768, 1024, 3)
    screen, field = Screen((1024, 768), 32.8, 60, 100), DotField(400, 0.092, 8, 10)
    for interval, name, start in ((1, "first_deg", 0), (2, "second_deg", 70)):
        seed = int(row["dot_seed"]), interval
        for frame, dots in enumerate(field.positions_px(screen, float(row[name]), 50, seed)):
            x, y = np.floor(dots).astype(int).T
            assert not frames[start + frame][383 - y, 512 + x, 1].any()
    fixation_only = [n for n, frame in enumerate(frames) if frame[..., 0].min() == 128]
    assert fixation_only == [*range(50, 70), *range(len(frames) - 50, len(frames))]

    for video, count in (("a.mp4", len(frames)), ("a.gif", pytest.approx(len(frames) / 2, abs=1))):
        lab.do(f"{line} {video}")
        assert imageio_ffmpeg.count_frames_and_secs(lab.root / video)[0] == count
    reader = imageio_ffmpeg.read_frames(lab.root / "a.mp4")
    assert next(reader)["fps"] == 100
    for raw, frame in zip(reader, frames, strict=True):
        difference = np.frombuffer(raw, np.uint8).reshape(frame.shape)[..., 1] - 1.0 * frame[..., 1]
        assert np.abs(difference).max() < 64

    assert "already exists" in lab.refused(f"{line} frames")
    assert "no .mp4, .gif or folder" in lab.refused(f"{line} a.avi")
    assert "no trial 5" in lab.refused(f"replay {lab.csv} --trial 5 --out b")


def test_a_disk_trial_shows_the_logged_series_and_feedback(lab):
    family = {"noise": "bimodal", "exponents": [0.5], "lengths": [3]}
    lab.add_protocol("short", "arrow-of-time-demo", families=[family], training_trials=0)
    lab.do("simulate short")
    lab.do(f"replay {lab.csv} --trial 1 --out frames")
    row, seen = lab.rows()[0], []
    for frame in pictures(lab.root / "frames"):
        path = frame[600].astype(float)
        lit = tuple(path.max(axis=0) > 200)
        light = path.sum(axis=1)
        seen.append((lit, light @ (np.arange(1920) - 959.5) / light.sum() if any(lit) else None))
    series = [pytest.approx(x, abs=0.1) for x in json.loads(row["series_px"])]
    colour = {"forward": (0, 1, 0), "backward": (1, 0, 0)}[row["direction"]]
    assert seen[:75] == [((1, 1, 1), x) for x in series for _ in range(25)]
    assert seen[-112:] == [(colour, series[-1])] * 100 + [((0, 0, 0), None)] * 12
