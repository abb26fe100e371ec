"""The one kind of table that results are shown, printed and saved as, and turned into data frames."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mocaviewer.errors import InputError
from mocaviewer.io.text import write_csv

if TYPE_CHECKING:
    from pandas import DataFrame

# Enough for a share of one sample in an hour, and few enough to hide the noise of arithmetic.
_SAVED_DECIMALS = 8


class Column(NamedTuple):
    """A column of a `Table`.

    Attributes
    ----------
    name, heading
        What a program and what a person calls it.
    unit
        Such as "s"; "" for words, counts and ratios, and where each row states its own.
    is_position
        It numbers samples or instances: from 0 in Python, and from 1 on a screen and in a file.
    """

    name: str
    heading: str
    unit: str = ""
    is_position: bool = False


@dataclass(frozen=True)
class Table:
    """Rows of plain values under named columns.

    Attributes
    ----------
    columns
        What each value of a row is.
    rows
        A tuple for each, with samples and instances counted from 0. A number that is not known is NaN.
    """

    columns: Sequence[Column]
    rows: Sequence[tuple[Any, ...]] = field(repr=False)

    @property
    def names(self) -> list[str]:
        """The columns' names, as in a file or a data frame."""
        return [column.name for column in self.columns]

    @property
    def headings(self) -> list[str]:
        """The columns' headings, as on a screen."""
        return [column.heading for column in self.columns]

    @property
    def units(self) -> dict[str, str]:
        """The unit of each column that has one, by the column's name."""
        return {column.name: column.unit for column in self.columns if column.unit}

    @property
    def shown_rows(self) -> list[tuple[Any, ...]]:
        """The rows as a person reads them, with samples and instances counted from 1."""
        positions = [place for place, column in enumerate(self.columns) if column.is_position]
        shown = []
        for row in self.rows:
            cells = list(row)
            for place in positions:
                cells[place] += 1
            shown.append(tuple(cells))
        return shown

    def narrowed(self, hidden: Collection[str] = ()) -> "Table":
        """Without the `hidden` columns and those that are empty, for a screen, where room is short."""
        places = [place for place, name in enumerate(self.names) if name not in hidden]
        filled = [place for place in places if any(_is_filled(row[place]) for row in self.rows)]
        if not filled:
            return self
        rows = [tuple(row[place] for place in filled) for row in self.rows]
        return Table([self.columns[place] for place in filled], rows)

    def to_dataframe(self) -> "DataFrame":
        """The table in pandas, with `units` in the frame's `attrs["units"]`."""
        import pandas as pd

        frame = pd.DataFrame(list(self.rows), columns=self.names)
        frame.attrs["units"] = self.units
        return frame

    def save(self, path: Path | str) -> None:
        """Write the table as CSV, with samples and instances counted from 1."""
        rows = ([_saved(value) for value in row] for row in self.shown_rows)
        write_csv(Path(path), self.names, rows)


class Tabular:
    """A result that can be had as tables. A subclass gives `_table_makers`."""

    def _table_makers(self) -> Mapping[str, Callable[[], Table]]:
        """What makes each table, by name. The first is the default."""
        raise NotImplementedError

    @property
    def table_names(self) -> list[str]:
        """The names that `table` takes."""
        return list(self._table_makers())

    def table(self, name: str = "") -> Table:
        """One of `table_names`; by default the first."""
        makers = self._table_makers()
        if not name:
            name = next(iter(makers))
        if name not in makers:
            raise InputError(f'there is no table "{name}"; choose from {", ".join(makers)}')
        return makers[name]()

    def to_dataframe(self, name: str = "") -> "DataFrame":
        """`table(name)` in pandas, with the columns' units in `attrs["units"]`."""
        return self.table(name).to_dataframe()


def _is_filled(value: Any) -> bool:
    if isinstance(value, float):
        return not isnan(value)
    return value != ""


def _saved(value: Any) -> Any:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, float):
        return round(value, _SAVED_DECIMALS)
    return value
