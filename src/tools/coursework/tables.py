"""Reads a teacher's table, from a workbook or from text with commas, semicolons or tabs."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from archives import decode
from project import BookError

LARGEST_TABLE = 10_000_000  # bytes
MOST_ROWS, MOST_COLUMNS = 20_000, 500  # of a workbook

Row = tuple[int, dict[str, str]]  # with its line
Cells = Iterator[tuple[int, list[str]]]  # the same, before the headings are known


class NeedsOpenpyxl(Exception):
    """The table is a workbook, and the package that reads them is not installed."""


def letters(text: str) -> str:
    """What two spellings of a name or a heading have in common."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def heading_key(heading: str) -> str:
    """Without a remark on the points, as in "W1 (10)" or "W1 / 10"."""
    return letters(re.sub(r"(?i)([(\[/]|out of|max\b)\D*\d.*", "", heading))


def cell_text(cell: Any, formula: Any, file: Path) -> str:
    if cell.value is None and formula.value is not None:
        raise BookError(f"{file}: {formula.coordinate} has no value yet; open the file and save it")
    if isinstance(cell.value, int) and re.fullmatch("0+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))  # an id, as the teacher sees it
    return "" if cell.value is None else str(cell.value)


def workbook_readings(data: bytes, file: Path) -> list[Cells]:
    """One for each of its sheets."""
    try:
        import openpyxl
    except ImportError:
        raise NeedsOpenpyxl from None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which we do not read
            books = [
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
                for values in (True, False)
            ]
            sheets = [
                [list(sheet.iter_rows(max_row=MOST_ROWS, max_col=MOST_COLUMNS)) for sheet in book]
                for book in books
            ]
    except Exception as error:  # of a dozen kinds
        raise BookError(f"{file} is no sound .xlsx workbook: {error}") from error

    def rows(values: list[Any], formulas: list[Any]) -> Cells:
        for line, (shown, typed) in enumerate(zip(values, formulas, strict=True), start=1):
            yield line, [cell_text(a, b, file) for a, b in zip(shown, typed, strict=True)]

    return list(map(rows, *sheets))


def text_readings(data: bytes, file: Path) -> list[Cells]:
    """One for each separator."""
    try:
        text = decode(data, "strict")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise BookError(
            f'{file}, line {line}: not UTF-8; save it as .xlsx or "CSV UTF-8"'
        ) from error

    def rows(mark: str) -> Cells:
        reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True)
        for row in reader:
            yield reader.line_num, row

    return [rows(mark) for mark in ",;\t"]


def headings_in(reading: Cells, wanted: set[str]) -> list[str]:
    """Reads up to the first of the top rows that has a wanted heading."""
    try:
        for _, (_, row) in zip(range(20), reading, strict=False):
            if not wanted.isdisjoint(headings := list(map(heading_key, row))):
                return headings
    except csv.Error:
        pass  # as happens with the wrong separator
    return []


def read_table(file: Path, wanted: set[str]) -> list[Row]:
    """The rows under the line that has the wanted headings, by their headings' letters."""
    with file.open("rb") as stream:
        data = stream.read(LARGEST_TABLE + 1)
    if len(data) > LARGEST_TABLE:
        raise BookError(f"{file} is over the limit of {LARGEST_TABLE // 1_000_000} MB")
    if data.startswith(b"\xd0\xcf"):
        raise BookError(f"{file} is a workbook of the old kind; save it as .xlsx")
    is_workbook = data.startswith(b"PK\3\4")
    readings = (workbook_readings if is_workbook else text_readings)(data, file)
    found = [(headings_in(reading, wanted), reading) for reading in readings]
    headings, reading = max(found, key=lambda pair: len(wanted.intersection(pair[0])))
    if twice := [heading for heading in wanted if headings.count(heading) > 1]:
        raise BookError(f"{file} has two columns called {twice[0]}")
    rows = []
    try:
        for line, row in reading if headings else []:
            cells = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in row]
            if any(cells[len(headings) :]):
                raise BookError(f"{file}, line {line}: more cells than headings")
            if any(cells) and list(map(heading_key, cells)) != headings:
                rows.append((line, dict(zip(headings, cells + [""] * len(headings), strict=False))))
    except csv.Error as error:
        raise BookError(f"{file} is not a sound table: {error}") from error
    return rows
