"""The ordering table, and a lab's own series."""

import re
from collections import defaultdict
from pathlib import Path

from configs.arrow_of_time import ArrowProtocol, Family
from experiments.arrow_of_time.planning import Condition, Trial
from records.cells import number, numbers, one_of, optional
from records.columns import DIRECTIONS, NOISES
from records.errors import UserError
from records.ordering import read_ordering
from records.tables import read_table

_MOST_POSITIONS = 2_000_000  # in a session, whose file then stays within the table reader's limit


def read_days(path: Path, protocol: ArrowProtocol) -> dict[str, list[list[Family]]]:
    """For each observer and day, the families named in the columns dayD_partP."""
    observers, table = read_ordering(path, ["day1_part1"])
    families: dict[str, Family] = {family.noise: family for family in protocol.families}
    slots = []
    for name in table.header:
        if match := re.fullmatch(r"day_?(\d+)_?part_?(\d+)", name):
            slots.append((int(match[1]), int(match[2]), name))
        elif re.search(r"(day|part)_?\d", name):  # passing it over would drop part of a session
            raise UserError(f"{path}: column {name} is not understood. Name it like day2_part1.")

    by_day: list[dict[int, list[Family]]] = [defaultdict(list) for _ in observers]
    for day, _, name in sorted(slots):
        for row, noise in enumerate(table.column(name, optional(one_of(families)))):
            if noise:
                by_day[row][day].append(families[noise])
    for row, days in enumerate(by_day):
        if not days or list(days) != list(range(1, len(days) + 1)):
            raise table.error(row, "a day has no noise. Fill the days in from day 1, without gaps.")
        if max(sum(map(protocol.positions_in, day)) for day in days.values()) > _MOST_POSITIONS:
            raise table.error(
                row,
                f"a day is over the limit of {_MOST_POSITIONS:,} positions. Use fewer trials or "
                "shorter series.",
            )
    return {observer: list(days.values()) for observer, days in zip(observers, by_day, strict=True)}


def read_series(path: Path, protocol: ArrowProtocol) -> dict[Condition, list[Trial]]:
    """The main trials of each condition, in the order of the file's rows."""
    table = read_table(path, ["noise", "exponent", "direction", "series_px"])
    supplied: dict[Condition, list[Trial]] = {
        (family.noise, *condition): []
        for family in protocol.families
        for condition in family.conditions
    }
    cells = zip(
        table.column("noise", one_of(NOISES)),
        table.column("exponent", optional(number)),
        table.column("direction", one_of(DIRECTIONS)),
        table.column("series_px", numbers),
        strict=True,
    )
    for row, (noise, exponent, direction, series_px) in enumerate(cells):
        condition = noise, exponent, len(series_px)
        if condition not in supplied:
            raise table.error(
                row, f"{_describe(condition)} is not in the protocol. Add it, or remove the row."
            )
        if (peak_px := max(map(abs, series_px))) > protocol.series.bound_px:
            raise table.error(
                row, f"the series reaches {peak_px:g} px. Replace it, or raise series.bound_px."
            )
        supplied[condition].append(Trial(*condition, direction, series_px))
    needed = protocol.blocks_per_condition * protocol.trials_per_block
    for condition, trials in supplied.items():
        if len(trials) != needed:
            raise UserError(
                f"{path} has {len(trials)} series of {_describe(condition)}. Give exactly {needed}."
            )
    return supplied


def _describe(condition: Condition) -> str:
    return "{} noise with exponent {} and length {}".format(*condition)
