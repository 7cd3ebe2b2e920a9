"""Rows that pandas takes, and that a notebook shows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

if TYPE_CHECKING:
    import pandas

ROWS_SHOWN = 30


def escaped(value: object) -> str:
    import html

    return html.escape(str(value))


def _cell(value: object) -> str:
    shown = "" if value is None else f"{round(value, 3):.10g}" if isinstance(value, float) else str(value)
    return shown if shown.isprintable() else ascii(shown)[1:-1]


class Table(list[dict[str, Any]]):
    """A list of rows, each a dict. `table["time"]` is a column, and `pandas.DataFrame(table)` takes it as it is."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Sequence[Any]] = ()) -> None:
        super().__init__(dict(zip(columns, row, strict=True)) for row in rows)
        self.columns = tuple(columns)

    @staticmethod
    def _of_records(columns: Sequence[str], records: Iterable[Mapping[str, Any]]) -> Table:
        return Table(columns, ([record.get(column) for column in columns] for record in records))

    @overload
    def __getitem__(self, key: SupportsIndex, /) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, key: slice, /) -> list[dict[str, Any]]: ...
    @overload
    def __getitem__(self, key: str, /) -> list[Any]: ...
    def __getitem__(self, key: SupportsIndex | slice | str, /) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        if key not in self.columns:
            raise KeyError(f"{key!r} is none of the columns {', '.join(self.columns)}")
        return [row[key] for row in self]

    def to_pandas(self) -> pandas.DataFrame:
        """Has the columns even if there are no rows."""
        import pandas

        return pandas.DataFrame(list(self), columns=list(self.columns))

    def _cells(self) -> list[list[str]]:
        return [list(self.columns), *([_cell(row.get(column)) for column in self.columns] for row in self[:ROWS_SHOWN])]

    def _rest(self) -> str:
        return f"and {len(self) - ROWS_SHOWN} more" if len(self) > ROWS_SHOWN else ""

    def __repr__(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join([*("  ".join(map(str.rjust, row, widths)) for row in cells), self._rest()]).rstrip("\n")

    def _repr_html_(self) -> str:
        heading, *rows = self._cells()
        head = "".join(f"<th>{escaped(cell)}</th>" for cell in heading)
        body = "".join("<tr>" + "".join(f"<td>{escaped(cell)}</td>" for cell in row) + "</tr>" for row in rows)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{self._rest()}"
