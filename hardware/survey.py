"""What calibration finds out at the screen: its size and refresh, buttons, and luminance."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from configs.devices import Buttons
from configs.rig import RigSettings
from hardware.exercises import pressed_button
from hardware.findings import refuse
from hardware.frame_loop import ScreenRig
from hardware.peripherals import Peripherals
from hardware.refresh import SoftwarePacing, measure_refresh
from hardware.rig import DeviceLost, MenuRequested
from hardware.station import open_station
from hardware.vpixx.buttons import ResponsePixx
from hardware.window import open_window
from records.errors import UserError
from stimuli.clips import PLAIN_LOOK, Page, Spot, Still
from stimuli.geometry import Screen

_CODES = (0, 51, 102, 153, 204, 255)
_CHANNELS = {"grey": (1, 1, 1), "red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1)}
# From bright to dark, since an LS-100 can hang if its first reading is dim. Black comes once.
PATCHES = [*((channel, code) for channel in _CHANNELS for code in _CODES[:0:-1]), ("grey", 0)]
_PATCH_DEG = 8  # the dots' aperture

_RULER_PAGE = Page(
    "Is this the observer's screen? If not, press Escape and give another --screen.\n\n"
    "With a ruler, measure the width and the height of this grey picture, from edge to edge, to "
    "the millimetre. Leave out the frame and any black border.\n\n"
    "Note both, then press space."
)
_ROLES = {
    "green": "answers GREEN (harmless) in the arrow of time",
    "red": "answers RED (dangerous) in the arrow of time",
    "continue": "turns to the next page",
    **{str(rating): f"gives the rating {rating} in same-different" for rating in range(1, 7)},
}


def survey_screen(number: int, *, with_ruler: bool) -> tuple[tuple[int, int], float | None]:
    """Its size in pixels, and its refresh rate if it gives sync."""
    with open_window(number) as window:
        refresh = measure_refresh(window)
        if with_ruler:
            from hardware.keyboard import open_keyboard
            from hardware.renderer import Renderer

            # A page is laid out in pixels, so the sizes that are still unknown do not matter.
            screen = Screen(window.size_px, width_cm=1, distance_cm=1, refresh_hz=30)
            display = SoftwarePacing(window, screen.refresh_hz)
            with open_keyboard(window) as keyboard, _cancellable():
                rig = ScreenRig(screen, display, Renderer(screen, PLAIN_LOOK), [keyboard])
                rig.read(_RULER_PAGE)
        return window.size_px, refresh and refresh.hz


def survey_buttons(settings: RigSettings, buttons: Buttons) -> Buttons:
    """The box with its polarity, and with the answers that someone gives it by pressing."""
    buttons = buttons.model_copy(update={"answers": {}})
    if buttons.device == "responsepixx":
        with _connected(settings.model_copy(update={"buttons": buttons})) as peripherals:
            box = peripherals.open.box
            assert isinstance(box, ResponsePixx)
            if {0, 1, 2, 3} <= set(box.held()):  # nobody holds four buttons
                buttons = buttons.model_copy(update={"pressed_level": 1 - buttons.pressed_level})

    answers: dict[str, list[str]] = {}
    with _rig(settings.model_copy(update={"buttons": buttons})) as rig:
        for answer, role in _ROLES.items():
            text = f"Press the button that {role}.\n\nIf none should, press space."
            while (number := pressed_button(rig, buttons, text, None)) is not None:
                given = answers.setdefault(buttons.button_name(number), [])
                if not any(Buttons.clash(answer, other) for other in given):
                    given.append(answer)
                    break
                text = f"That button is taken. Press another that {role}, or space."
            if number is None and answer.isdigit():
                break
    if not answers:
        raise UserError("No button was pressed, so the box was not saved. Check it, and try again.")
    return Buttons.model_validate(buttons.model_dump() | {"answers": answers})


def survey_luminance(settings: RigSettings, meter: Callable[[], float] | None) -> list[float]:
    """A reading of each patch. Without a meter, someone notes them and none come back."""
    readings = []
    with _rig(settings.without(["buttons", "triggers"])) as rig:
        by_hand = "" if meter else " Note each reading in cd/m² by its number, then press space."
        rig.read(
            Page(
                "The monitor must have been on for half an hour, and the room be as in a session."
                f"\n\nAim the photometer at the centre, where {len(PATCHES)} patches will follow."
                f"{by_hand}\n\nPress space to start."
            )
        )
        for number, (channel, code) in enumerate(PATCHES, 1):
            red, green, blue = (code * on for on in _CHANNELS[channel])
            patch = Spot(_PATCH_DEG, (red, green, blue))
            if meter:
                rig.present([Still(patch, 0.2)])  # the last frame stays up
                readings.append(meter())
            else:
                rig.read(Page(f"{number}: {channel} {code}", patch=patch))
    return readings


def curves_of(readings: Sequence[float]) -> dict[str, Sequence[float]]:
    """The readings of the patches, as a luminance calibration holds them."""
    read = dict(zip(PATCHES, readings, strict=True))
    return {"codes": _CODES} | {
        channel: [read[channel if code else "grey", code] for code in _CODES]
        for channel in _CHANNELS
    }


@contextmanager
def _connected(settings: RigSettings) -> Iterator[Peripherals]:
    with closing(Peripherals(settings)) as peripherals:
        if peripherals.missing:
            raise UserError("\n".join(peripherals.missing))
        yield peripherals


@contextmanager
def _rig(settings: RigSettings) -> Iterator[ScreenRig]:
    with (
        _connected(settings) as peripherals,
        open_station(settings, peripherals, refuse) as station,
        station.rig(station.screen(), PLAIN_LOOK) as rig,
        _cancellable(),
    ):
        yield rig


@contextmanager
def _cancellable() -> Iterator[None]:
    try:
        yield
    except DeviceLost as error:
        raise UserError(str(error)) from None
    except MenuRequested:
        raise UserError(
            "This step of the calibration was cancelled, and changed nothing."
        ) from None
