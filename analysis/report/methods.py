"""A methods section, from the sidecars and the roster: what really ran."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, median

import pandas as pd

from analysis.dataset import LoggedSession
from analysis.item import counted
from analysis.report.quality import luminance_of
from configs.arrow_of_time import ArrowProtocol
from configs.same_different import SameDifferentProtocol
from records.names import Kind
from records.roster import Roster
from stimuli.geometry import angle_deg

_NOISES = {"super_gaussian": "super-Gaussian", "gaussian": "Gaussian"}
_DEVICES = {
    "keyboard": "a keyboard",
    "mouse": "a mouse",
    "responsepixx": "a RESPONSEPixx",
    "serial": "a serial button box",
    "xid": "a Cedrus response pad",
    "model": "the model",
}


def methods(
    sessions: Sequence[LoggedSession], trials: pd.DataFrame, roster: Roster, excluded: int
) -> dict[str, str]:
    protocols = Counter(each.protocol for each in sessions)
    protocol, times = protocols.most_common(1)[0]
    if isinstance(protocol, ArrowProtocol):
        procedure = _arrow_of_time(protocol, trials)
    else:
        assert isinstance(protocol, SameDifferentProtocol)
        procedure = _same_different(protocol, trials)
    if len(protocols) > 1:
        procedure += (
            f" [These are the settings of {times} of {len(sessions)} sessions. Add the others' "
            "from “Data quality”.]"
        )
    return {
        "Observers": _observers(sessions, roster, excluded),
        "Apparatus": _apparatus(sessions, trials),
        "Stimuli and procedure": procedure,
    }


def _observers(sessions: Sequence[LoggedSession], roster: Roster, excluded: int) -> str:
    ids = {each.sidecar.observer for each in sessions}
    more = f" Excluded in addition: {counted(excluded, 'observer')}." * bool(excluded)
    if (kind := sessions[0].sidecar.kind) is Kind.SIMULATED:
        models = _listed(sorted({str(each.sidecar.model) for each in sessions}))
        return f"The model {models} answered for {counted(len(ids), 'simulated observer')}.{more}"
    text = f"{counted(len(ids), 'observer')} took part{' in a pilot' * (kind is Kind.PILOT)}."
    entries = [entry for who, entry in roster.enrolled.items() if who in ids and kind is Kind.REAL]

    def missing(known: int) -> str:
        return f" ({len(ids) - known} not recorded)" * (known < len(ids))

    if ages := [entry.age for entry in entries if entry.age]:
        spread = f", from {min(ages):g} to {max(ages):g}" * (len(set(ages)) > 1)
        text += f" Their mean age was {fmean(ages):.1f} years{spread}{missing(len(ages))}."
    for name in ("sex", "acuity"):
        if counts := Counter(filter(None, (getattr(entry, name) for entry in entries))):
            each = _listed(f"{n} {value}" for value, n in counts.most_common())
            text += f" By {name}, they were {each}{missing(counts.total())}."
    return text + more


def _apparatus(sessions: Sequence[LoggedSession], trials: pd.DataFrame) -> str:
    sittings = [sitting for each in sessions for sitting in each.sidecar.sittings]
    rates_hz: dict[str, list[float]] = {}
    for sitting in sittings:
        screen, pacing = sitting.screen, sitting.found["pacing"]
        monitor = "VIEWPixx" if "vpixx" in sitting.found.get("devices", {}) else "monitor"
        text = (
            f"a {'virtual ' * (pacing == 'virtual')}{monitor} of {screen['size_px'][0]} × "
            f"{screen['size_px'][1]} pixels, {screen['width_cm']:.4g} cm wide and viewed from "
            f"{screen['distance_cm']:.4g} cm{' (assumed sizes)' * sitting.rig['assumed']}, at "
            f"{screen['refresh_hz']:g} Hz{' without vertical sync' * (pacing == 'software')}"
        )
        rates_hz.setdefault(text, []).extend(
            filter(None, [sitting.found.get("measured_refresh_hz")])
        )
    screens = [
        text + (f" (measured: {median(rates):.2f} Hz)" if rates else "")
        for text, rates in rates_hz.items()
    ]
    ours, psychopy = (
        _distinct(sitting.software[name] for sitting in sittings)
        for name in ("motionlab", "psychopy")
    )
    devices = _distinct(
        _DEVICES.get(name, name) for name in trials["response_device"].dropna().unique()
    )
    answers = f" Answers came from {devices}." if devices else ""
    return (
        f"Stimuli were shown with motionlab {ours} and PsychoPy {psychopy} on "
        f"{'; or '.join(screens)}. Luminance was {_distinct(map(luminance_of, sittings), 'or')}."
        f"{answers}"
    )


def _arrow_of_time(protocol: ArrowProtocol, trials: pd.DataFrame) -> str:
    series, timing, main = protocol.series, protocol.timing, trials[trials["phase"] == "main"]
    disk_deg, blur_deg, sd_deg = (
        angle_deg(cm, protocol.reference.distance_cm)
        for cm in (
            protocol.disk.diameter_cm,
            protocol.disk.blur_sd_cm,
            series.noise_variance_px2**0.5 * protocol.reference.pixel_cm,
        )
    )
    noises = []
    for noise, own in main.groupby("noise", sort=False):
        exponents = (
            _numbers(sorted(own["exponent"].dropna().unique())) if noise != "gaussian" else ""
        )
        name = _NOISES.get(str(noise), str(noise).replace("_", " "))
        noises.append(name + f" (r = {exponents})" * bool(exponents))
    source = (
        "an autoregressive process with the coefficients "
        f"{_numbers(series.coefficients)} (Meding et al., 2019), whose noise had an SD of "
        f"{sd_deg:.2f}° and was {_listed(noises, 'or') or 'not yet shown'}"
    )
    return (
        f"A disk of {disk_deg:.2f}°, blurred by a Gaussian with an SD of {blur_deg:.2f}°, took "
        f"{_numbers(sorted(main['length'].unique()), 'or')} horizontal positions for "
        f"{1000 * timing.position_s:g} ms each. They came from "
        f"{f'the supplied series “{series.file}”' if series.file else source}. "
        f"{'The series were the same for all observers. ' * protocol.is_frozen}"
        "Each was played forward or backward, "
        f"{'equally often in a block' if protocol.balanced_blocks else 'at random'}. Observers "
        f"said which, until {timing.wait_s:g} s after its end, and the disk's colour then gave the "
        f"right answer for {timing.feedback_s:g} s. Each kind of noise began with "
        f"{counted(protocol.training_trials, 'training trial')}, and each condition had "
        f"{counted(protocol.blocks_per_condition, 'block')} of "
        f"{counted(protocol.trials_per_block, 'trial')}. Trials without an answer were left out. "
        "Psychometric functions were fitted with the beta-binomial model of Schütt et al. (2016)."
    )


def _same_different(protocol: SameDifferentProtocol, trials: pd.DataFrame) -> str:
    dots, timing, main = protocol.dots, protocol.timing, trials[trials["phase"] == "main"]
    sizes = main.groupby(["difference_deg", "reference_deg"])["observer"].nunique().reset_index()
    groups = "; ".join(
        f"{apart:g}° apart around {reference:+g}° for {counted(int(n), 'observer')}"
        for apart, reference, n in sizes.values.tolist()
    ).replace("-", "−")
    answers = len(protocol.texts.labels)
    order = "in balanced blocks" if protocol.balanced_blocks else "drawn independently"
    feedback = _distinct((f"a {each}" for each in trials["feedback"].dropna().unique()), "or")
    practice = (trials["phase"] == "practice").sum() / trials["observer"].nunique()
    return (
        f"Following Huang et al. (2021), {dots.count} square dots of {dots.size_deg:g}° moved "
        f"coherently at {dots.speed_deg_s:g}°/s in a circular aperture of {dots.aperture_deg:g}°, "
        f"around a fixation spot of {protocol.fixation.diameter_deg:g}°. A trial had two intervals "
        f"of {1000 * timing.motion_s:g} ms, {1000 * timing.gap_s:g} ms apart. Each showed one of "
        f"two directions, {order}{f' (clockwise from upward: {groups})' * bool(groups)}. "
        "Observers said whether the two were the same or different"
        f"{f', on a scale of {answers} ratings' * (answers > 2)}. "
        + f"A right answer was followed by {feedback}. " * bool(feedback)
        + f"Practice took {practice:.0f} trials on average. " * bool(practice)
        + f"The main part had {counted(protocol.blocks, 'block')} of "
        f"{counted(protocol.trials_per_block, 'trial')}. Decision rules were fitted to each "
        "observer by maximum likelihood, and compared by their summed AIC."
    )


def _listed(words: Iterable[str], last: str = "and") -> str:
    *others, final = list(words) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def _distinct(words: Iterable[str], last: str = "and") -> str:
    return _listed(dict.fromkeys(words), last)


def _numbers(values: Iterable[float], last: str = "and") -> str:
    return _listed((f"{value:g}".replace("-", "−") for value in values), last)
