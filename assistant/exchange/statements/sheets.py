"""Finding a statement's table in a CSV file, or in lines copied from a bank's page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from assistant.errors import BadInput
from assistant.exchange.cells import quoted
from assistant.exchange.statements.amounts import currency_named, is_amount
from assistant.exchange.statements.columns import (
    Columns,
    by_content,
    by_heading,
    has_words,
    is_day,
    is_doubled,
    is_header,
)
from assistant.exchange.statements.statement import MAX_TRANSACTIONS, too_many
from assistant.exchange.tables import DELIMITERS, heading, numbered_rows
from assistant.inbox.overlap import PASTED
from assistant.inbox.rows import digest_of

Numbered = tuple[int, list[str]]

_HEADER_WITHIN = 50
_ASIDES_ALLOWED = 100
_MAX_COLUMNS = 200
_MOST_PIECES = 10
_MOST_TABLES = 10
_AS_TEXT = re.compile(r'(?<![^,;\t\n])=("[^"\n]*")')  # What keeps a spreadsheet from reformatting a cell.
_DIGITS = r"(?:\d[\d,.']*[.,]\d\d|(?<=[$€£¥₹])\d[\d,]*)"
_FIGURE = rf"[-+−(]? ?(?:[A-Z]{{0,2}}[$€£¥₹] ?)?-?{_DIGITS}\)?-?(?: ?(?:CR|DR|[A-Z]{{3}})\b| ?[€£])?"
_FIGURES = re.compile(rf"(?:^|\s)({_FIGURE})(?:\s+({_FIGURE}))?$")


@dataclass(frozen=True)
class Sheet:
    header: list[str]  # Empty if it has none.
    rows: list[Numbered]  # All equally wide.
    columns: Columns
    delimiter: str
    layout: str


def find_sheets(text: str) -> list[Sheet]:
    """A file may have a table for each of several accounts."""
    text = _AS_TEXT.sub(r"\1", text.replace("\0", ""))
    starts = {each: list(islice(_start(text, each), _HEADER_WITHIN)) for each in DELIMITERS}
    headers = [(each, number, row[:_MAX_COLUMNS]) for each, start in starts.items() for number, row in start]
    if headers := [found for found in headers if is_header(found[2])]:
        # A summary above the table may have a date and an amount too, but nothing that says what for.
        widest = max(headers, key=lambda found: len(found[2]))[0]
        delimiter, number, header = max(headers, key=lambda found: (found[0] == widest, has_words(found[2])))
        tables = _tables(header, [each for each in _rows(text, delimiter) if each[0] > number])
        return list(filter(None, (_under(titles, rows, delimiter) for titles, rows in tables)))
    delimiter = max(starts, key=lambda each: sum(_is_transaction(row) for _, row in starts[each]))
    in_columns = any(_is_transaction(row) for _, row in starts[delimiter])
    sheet = _headless(_rows(text, delimiter), delimiter) if in_columns else _copied(text)
    return [sheet] if sheet else []


def _is_transaction(row: Sequence[str]) -> bool:
    return len(row) > 2 and any(map(is_day, row)) and any(is_amount(cell) and not is_day(cell) for cell in row)


def _start(text: str, delimiter: str) -> Iterator[Numbered]:
    try:
        yield from numbered_rows(text[:100_000], delimiter, strict=False)
    except BadInput:
        return


def _rows(text: str, delimiter: str) -> list[Numbered]:
    most = MAX_TRANSACTIONS + _ASIDES_ALLOWED
    try:
        rows = list(islice(numbered_rows(text, delimiter, strict=True), most))
    except BadInput:
        # Some banks leave the quotation marks in a description as they are. Read alone, such a line harms no other.
        lines = enumerate(re.split(r"\r\n?|\n", text), 1)
        each = ((number, row) for number, line in lines for _, row in numbered_rows(line, delimiter, strict=False))
        rows = list(islice(each, most))
    if len(rows) == most:
        raise too_many()
    return rows


def _tables(header: list[str], rows: list[Numbered]) -> list[tuple[list[str], list[Numbered]]]:
    tables = [(header, list[Numbered]())]
    for number, row in rows:
        titles, body = tables[-1]
        if row[: len(titles)] == titles:
            continue
        if any(re.search(r"\d\d", cell) for cell in row) or not is_header(row):
            body.append((number, row))
        elif has_words(row) and len(tables) < _MOST_TABLES:
            tables.append((row[:_MAX_COLUMNS], []))
        else:
            raise BadInput(f"Row {number}: a table with other columns starts here. Import one statement at a time.")
    return tables


def _under(header: list[str], rows: list[Numbered], delimiter: str) -> Sheet | None:
    if is_doubled(header):
        raise BadInput("It has tables side by side. Put them one under another.")
    usual_width = max(len(header), min((len(row) for _, row in rows if _is_transaction(row)), default=0))
    regular = [_padded(row, len(header)) for _, row in rows if len(row) <= usual_width]
    if not (columns := by_heading(header, regular)):
        return None
    fitted = [(number, _fitted(number, row, len(header), columns, delimiter)) for number, row in rows]
    for at in columns.other_amounts:
        for _, row in fitted:
            if row[at] and not columns.cell(row, "amount"):
                row[columns.places["amount"]] = f"{row[at]} {currency_named(header[at])}"
    return Sheet(header, fitted, columns, delimiter, digest_of(*sorted(filter(None, map(heading, header)))))


def _fitted(number: int, row: list[str], width: int, columns: Columns, delimiter: str) -> list[str]:
    """A description may have the delimiter in it without being quoted, which pushes the other cells along."""
    plain = _padded(row, width)
    if len(row) <= width or not any(map(is_day, row)) or (not any(row[width:]) and _is_whole(plain, columns)):
        return plain
    at = columns.places.get("description", columns.places.get("party", width))
    for end in range(at + 2, at + 2 + min(len(row) - width, _MOST_PIECES)) if at < width else ():
        joined = [*row[:at], f"{delimiter} ".join(row[at:end]), *row[end:]]
        wordy = all(cell and not is_amount(cell) for cell in row[at + 1 : end])
        if wordy and not any(joined[width:]) and _is_whole(_padded(joined, width), columns):
            return _padded(joined, width)
    if extra := [cell for cell in row[width:] if cell]:
        raise BadInput(f"Row {number}: {quoted(extra[0])} is past the last column. Is a separator out of place?")
    return plain


def _is_whole(row: list[str], columns: Columns) -> bool:
    figures = [row[at] for at in columns.money if row[at]]
    return bool(figures) and all(map(is_amount, figures))


def _padded(row: list[str], width: int) -> list[str]:
    return row[:width] + [""] * (width - len(row))


def _headless(rows: list[Numbered], delimiter: str, layout: str = "") -> Sheet | None:
    if (first := next((place for place, (_, row) in enumerate(rows) if _is_transaction(row)), None)) is None:
        return None
    width = min(max(len(row) for _, row in rows[first:]), _MAX_COLUMNS)
    body = [(number, _padded(row, width)) for number, row in rows[first:]]
    if not (columns := by_content([row for _, row in body])):
        return None
    shape = (f"{role} {columns.places.get(role)}" for role in ("date", "description"))
    return Sheet([], body, columns, delimiter, layout or digest_of(str(width), *shape))


def _copied(text: str) -> Sheet | None:
    """A date, some words, an amount and perhaps a balance, on one line or on a line each."""
    if text.count("\n") > 4 * MAX_TRANSACTIONS:
        return None
    rows: list[Numbered] = []
    day, words, undated = "", list[str](), 0
    for number, line in enumerate(text.splitlines(), 1):
        dated, rest = _leading_day(line.strip()[:500])
        _, rest = _leading_day(rest) if dated else ("", rest)  # The day on which it was posted.
        day, words = dated or day, [] if dated else words
        if not (figures := _FIGURES.search(rest)):
            words += [rest] if rest else []
        elif words := [*words, rest[: figures.start()].strip()] if figures.start() else words:
            rows.append((number, [day, "  ".join(words), figures[1].strip(), (figures[2] or "").strip()]))
            words, undated = [], undated + (not day)
    if len(rows) > MAX_TRANSACTIONS:
        raise too_many()
    return _headless(rows, ",", PASTED) if undated < 2 else None


def _leading_day(line: str) -> tuple[str, str]:
    words = line.split(maxsplit=4)
    for count in (3, 2, 1):
        day = " ".join(words[:count]).rstrip(",:")
        whole = count < 3 or re.search(r"\b(19|20)\d\d$", day)  # Not "14 Mar 76", from a shop called 76.
        if len(words) >= count and whole and _only_a_date(day) and is_day(day):
            return day, line.split(maxsplit=count)[count] if len(words) > count else ""
    return "", line


def _only_a_date(text: str) -> bool:
    """The reading of dates passes over words that it does not know, and would take 4.50 for a day and a year."""
    return len(re.findall(r"[^\W\d]{3,}", text)) <= 1 and not re.search(r"[$€£]| -?\d+[.,]\d\d$", text)
