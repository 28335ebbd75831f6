"""A file's cells as text, wherever in it the table may lie."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from core.errors import InputError
from core.readers.numbers import looks_numeric
from core.wording import listed

ENDINGS = ("csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods")
MOST_BYTES = 100 * 2**20
MOST_UNPACKED_BYTES = 500 * 2**20
MOST_ROWS = 500_000
MOST_COLUMNS = 250
USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]

Grid = list[list[str]]


@dataclass(frozen=True)
class Upload:
    """A file, and the user's answers on how to read it."""

    name: str
    content: bytes
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        check_size(self.name, len(self.content))

    @property
    def is_workbook(self) -> bool:
        return self.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    @property
    def is_unicode(self) -> bool:
        """If not, the file does not tell its code page, and the user may have to."""
        return bool(
            charset_normalizer.from_bytes(
                self.content, cp_isolation=["utf_8", "utf_16"], threshold=1
            )
        )


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} is over {MOST_BYTES >> 20} MB. Keep only the cuts to study.")


def sheet_names(upload: Upload) -> list[str]:
    """A workbook's sheets, hidden ones last; none for a text file."""
    if not upload.is_workbook:
        return []
    sheets = _workbook(upload).sheets_metadata
    return [s.name for s in sorted(sheets, key=lambda s: s.visible != type(s.visible).Visible)]


def read_grid(upload: Upload) -> Grid:
    """One list of cells for each row of the file, blank rows included."""
    try:
        return _sheet_grid(upload) if upload.is_workbook else _text_grid(upload)
    except (CalamineError, csv.Error) as error:
        raise _unreadable(upload) from error


def _unreadable(upload: Upload) -> InputError:
    cause = (
        f"is not in {upload.encoding}"
        if upload.encoding
        else "is damaged, locked or of another kind"
    )
    return InputError(
        f"{upload.name} cannot be read as a table: it {cause}. Save it again as .xlsx or as CSV"
        " (UTF-8)."
    )


def _check_shape(upload: Upload, rows: int, columns: int) -> None:
    for count, most, noun in (rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns"):
        if count > most:
            raise InputError(f"{upload.name} has over {most:,} {noun}. Keep only those to study.")


def _workbook(upload: Upload) -> CalamineWorkbook:
    try:
        if upload.content.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(upload.content)).infolist()
            if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
                raise InputError(
                    f"{upload.name} unpacks to over {MOST_UNPACKED_BYTES >> 20} MB. "
                    "Save the sheet with the cuts by itself."
                )
        return CalamineWorkbook.from_filelike(io.BytesIO(upload.content))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise _unreadable(upload) from error


def _sheet_grid(upload: Upload) -> Grid:
    book = _workbook(upload)
    names = {name.casefold(): name for name in book.sheet_names}
    if (name := names.get((upload.sheet or book.sheet_names[0]).casefold())) is None:
        raise InputError(
            f'{upload.name} has no sheet "{upload.sheet}". '
            f"Choose {listed(book.sheet_names, last='or')}."
        )
    # The library knows no merged cells in OpenDocument, whose first part is its mimetype.
    sheet = book.get_sheet_by_name(name, load_merged_cells=upload.content[30:38] != b"mimetype")
    _check_shape(upload, *(sheet.end or (0, 0)))
    grid = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        for row in grid[top : bottom + 1]:
            for column in range(left, min(right + 1, len(row))):
                row[column] = grid[top][left]
    return grid


def _text(cell: object) -> str:
    # Excel keeps 15 digits; the rest would make 0.1 + 0.2 a level of its own.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def decode(upload: Upload) -> str:
    encodings = [upload.encoding] if upload.encoding else USUAL_ENCODINGS
    matches = charset_normalizer.from_bytes(upload.content, cp_isolation=encodings, threshold=1)
    # On a short file the library may rank a code page first, but valid UTF-8 is no accident.
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None or "\0" in str(match):
        raise _unreadable(upload)
    return str(match)


def split_rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def separator_of(text: str, marks: str = "\t;|,") -> str:
    """The mark that frees the most numbers in rows of one width."""

    def evenness(mark: str) -> float:
        numbers: Counter[int] = Counter()
        for row in islice(split_rows(text[:100_000], mark), 200):
            numbers[len(row)] += (len(row) > 1) * (
                1 + 10 * sum(looks_numeric(cell.strip()) for cell in row[:50])
            )
        # Decimal commas and padding split rows evenly too, so these have to win clearly.
        return max(numbers.values(), default=0) * {",": 0.7, " ": 0.4}.get(mark, 1)

    return max(marks, key=evenness)


def _text_grid(upload: Upload) -> Grid:
    text = decode(upload)
    _check_shape(upload, max(text.count("\n"), text.count("\r")) - 1, 0)
    grid = []
    for row in split_rows(text, separator_of(text)):
        _check_shape(upload, 0, len(row))
        grid.append(row)
    return grid
