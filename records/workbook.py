"""An Excel workbook's sheet as CSV text, so that it takes the same way as every other table."""

import csv
import io
import warnings
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from records.errors import UserError, suggestion
from records.files import refuse_size

_LIMIT_MB = 50  # unpacked


def sheet_as_csv(path: Path, content: bytes, name: str | None) -> str:
    """That sheet, or else the only one with anything in it."""
    import openpyxl

    try:
        with ZipFile(io.BytesIO(content)) as archive:
            refuse_size(path, sum(part.file_size for part in archive.infolist()), _LIMIT_MB)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheet, text = _chosen(path, book, name), io.StringIO()
            writer = csv.writer(text, lineterminator="\n")
            for row in sheet.values:
                # The empty cell gives a single column its separator too.
                writer.writerow([*row, ""] if len(row) == 1 else row)
                refuse_size(path, text.tell(), _LIMIT_MB)
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise UserError(
            f"{path} is not a readable workbook ({error}). Remove any password, and save it again."
        ) from None
    return text.getvalue()


def _chosen(path: Path, book: Any, name: str | None) -> Any:
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    filled = {
        each.title.lower(): each
        for each in book.worksheets
        if any(map(any, islice(each.values, 1000)))
    }
    if not filled:
        raise UserError(f"{path} is empty.")
    if name is None and len(filled) > 1:
        raise UserError(f"{path} has the sheets {', '.join(filled)}. Choose one with --sheet NAME.")
    if name and name.lower() not in filled:
        raise UserError(f"{path} has no sheet {name!r}. {suggestion(name, filled)}")
    return filled[name.lower() if name else next(iter(filled))]
