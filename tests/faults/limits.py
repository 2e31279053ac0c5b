"""An input past each stated limit. benchmarks/limits.py measures how soon they are refused."""

import gzip
import zipfile

FIT = "fit psychometric {} --level a --correct b"
PROTOCOL, SIMULATE = "configs/protocols/mine.yaml", "simulate mine"
DOTS, DISK = "extends: same-different\n", "extends: arrow-of-time\n"
BOMB = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 30}]\n" for n in range(8))


def sparse(path):
    with path.open("wb") as file:
        file.truncate(10**10)


def workbook(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(6 * 10**7))


def gzipped(path):
    path.write_bytes(gzip.compress(bytes(10**7), 1) * 200)


def text(*pieces):
    """Text, and after any piece how often it stands there."""
    return lambda path: path.write_text(
        "".join(piece if type(piece) is str else piece[0] * piece[1] for piece in pieces)
    )


CASES = {
    "file size": ("t.csv", sparse, FIT),
    "gzip": ("t.gz", gzipped, FIT),
    "workbook": ("t.xlsx", workbook, FIT),
    "rows": ("t.csv", text("a,b\n", ("1,1\n", 10**7)), FIT),
    "cells": ("t.csv", text(("a,b" + ",x" * 500 + "\n", 45_000)), FIT),
    "cells in one row": ("t.csv", text(("1,", 50 * 10**6)), "classify {} --method heuristic"),
    "cells under a wide header": ("t.csv", text("a,b", (",x", 5000), ("\n1,1", 10**6)), FIT),
    "observers": (
        "configs/orderings/same-different.csv",
        text("observer,reference_deg,difference_deg\n", ("1,45,4\n", 10**6)),
        "status",
    ),
    "points for ResDep": ("t.csv", text(("1\n2\n", 2501)), "classify {} --method resdep"),
    "series length": (
        PROTOCOL,
        text(DISK, "families: [{noise: smoothed_uniform, lengths: [2001]}]"),
        SIMULATE,
    ),
    "positions": (
        "configs/orderings/arrow-of-time.csv",
        text("observer", *(f",day1_part{n + 1}" for n in range(70)), "\n1", (",bimodal", 70)),
        "simulate arrow-of-time",
    ),
    "dots": (PROTOCOL, text(DOTS, "dots: {count: 50001}"), SIMULATE),
    "dots times seconds": (
        PROTOCOL,
        text(DOTS, "dots: {count: 50000}\ntiming: {motion_s: 9}"),
        SIMULATE,
    ),
    "trials": (PROTOCOL, text(DISK, "blocks_per_condition: 100"), SIMULATE),
    "blocks": (PROTOCOL, text(DOTS, "blocks: 1000000000"), SIMULATE),
    "YAML size": (PROTOCOL, sparse, SIMULATE),
    "YAML values": (PROTOCOL, text("a: [", ("1,", 500_000), "]"), SIMULATE),
    "YAML nesting": (PROTOCOL, text("a: ", ("[", 500_000)), SIMULATE),
    "YAML aliases": (PROTOCOL, text("k0: &k0 1\n", BOMB), SIMULATE),
}
