"""The cost of one frame: ours beside the same scene from stock PsychoPy stimuli, in one run."""

import statistics
import time
from itertools import count, cycle

import numpy as np

from configs.library import Library
from experiments.arrow_of_time.planning import Trial
from experiments.catalogue import experiment_of
from hardware.rig import stated_screen
from hardware.virtual_screen import ensure_screen
from hardware.window import open_window
from motionlab import generate_series
from stimuli.geometry import Screen

ROUNDS, FRAMES = 3, 300


def setting(protocol, size_px, **dots):
    """The experiment, and a screen with the pixel density of its paper."""
    settings = Library().protocol(protocol)
    if dots:
        settings = settings.model_copy(update={"dots": settings.dots.model_copy(update=dots)})
    paper = stated_screen(Library().rig(settings.paper_rig), protocol)
    width_cm = paper.width_cm * size_px[0] / paper.size_px[0]
    return experiment_of(settings), Screen(size_px, width_cm, paper.distance_cm, paper.refresh_hz)


def ours(window, experiment, screen, clips):
    from hardware.renderer import Renderer

    frames = cycle(Renderer(screen, experiment.look).prepare(clips))
    return lambda: next(frames)()


def our_dots(window, dots):
    experiment, screen = setting("same-different", window.size_px, count=dots)
    return ours(window, experiment, screen, [experiment.motion(41, (7, 1))])


def stock_dots(window, dots, element_array=False):
    from psychopy import visual

    experiment, screen = setting("same-different", window.size_px, count=dots)
    win, px = window.psychopy, experiment.in_pixels_and_frames(screen)
    win.color = "grey"
    fixation = visual.Circle(win, radius=px["fixation_px"] / 2, fillColor="red", lineColor=None)
    if element_array:
        positions = cycle(experiment.field.positions_px(screen, 41, 50, (7, 1)))
        field = visual.ElementArrayStim(
            win, nElements=dots, sizes=px["dot_px"], colors=-1, elementTex=None, elementMask=None
        )
    else:
        field = visual.DotStim(
            win,
            nDots=dots,
            coherence=1,
            fieldSize=px["aperture_px"],
            fieldShape="circle",
            dotSize=px["dot_px"],
            dotLife=-1,
            dir=49,
            speed=px["step_px"],
            color="black",
        )

    def draw():
        if element_array:
            field.xys = next(positions)
        field.draw()
        fixation.draw()

    return draw


def disk_scene(window):
    series = generate_series("bimodal", 0.5, seed=1)[0].tolist()
    return *setting("arrow-of-time", window.size_px), series


def our_disk(window):
    experiment, screen, series = disk_scene(window)
    # Like the peer's, it moves on every frame.
    path = experiment.motion(Trial("bimodal", 0.5, 100, "forward", series))
    return ours(window, experiment, screen, [path._replace(position_s=1 / screen.refresh_hz)])


def stock_disk(window):
    from psychopy import visual

    experiment, screen, series = disk_scene(window)
    win, image, bars = window.psychopy, experiment.disk.image(screen), experiment.bars
    disk = visual.ImageStim(
        win, np.ones((2, 2)), mask=2 * image - 1, size=image.shape, interpolate=True
    )
    gap, span = screen.px(bars.gap_deg), screen.px(bars.span_deg)
    size = screen.px(bars.width_deg), (span - gap) / 2
    rects = [
        visual.Rect(win, size=size, pos=(0, y), fillColor="white", lineColor=None)
        for y in ((gap + span) / 4, -(gap + span) / 4)
    ]
    frame = count()

    def draw():
        disk.pos = series[next(frame) % len(series)], 0
        disk.draw()
        for rect in rects:
            rect.draw()

    return draw


def time_scene(scene):
    """Milliseconds per frame, to submit and to finish. Each scene gets a window of its own."""
    with open_window() as window:
        from pyglet import gl

        draw, times = scene(window), []
        for _ in range(FRAMES):
            window.flip()
            start = time.perf_counter()
            draw()
            submitted = time.perf_counter()
            gl.glFinish()
            times.append((1e3 * (submitted - start), 1e3 * (time.perf_counter() - start)))
        return times


def compare(title, our_scene, peers):
    scenes = {"ours": our_scene, **peers}
    times = {name: [] for name in scenes}
    for _ in range(ROUNDS):
        for name, scene in scenes.items():
            times[name] += time_scene(scene)
    medians = {n: [statistics.median(t) for t in zip(*times[n], strict=True)] for n in scenes}
    print(f"\n{title}: median ms to submit / with glFinish")
    for name, (submit, finish) in medians.items():
        ratios = f"{submit / medians['ours'][0]:6.1f}x /{finish / medians['ours'][1]:5.1f}x"
        print(f"  {name:26}{submit:7.3f} /{finish:7.3f}  {ratios if name != 'ours' else ''}")


def main():
    ensure_screen()
    for dots in (400, 4000):
        compare(
            f"{dots} dots and fixation",
            lambda window, dots=dots: our_dots(window, dots),
            {
                "DotStim + Circle": lambda window, dots=dots: stock_dots(window, dots),
                "ElementArrayStim + Circle": lambda w, dots=dots: stock_dots(w, dots, True),
            },
        )
    compare("Disk and bars", our_disk, {"ImageStim + 2 Rect": stock_disk})


if __name__ == "__main__":
    main()
