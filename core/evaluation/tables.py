"""Writes scores as aligned tables or as JSON Lines, in percent."""

import json
from collections.abc import Sequence

from core.evaluation.report import Row, Table
from core.evaluation.scores import Estimate

_TITLES: dict[Table, str] = {
    "picks": "Picks: the mean over threads",
    "rouge": "ROUGE: the mean over threads",
    "acts": "--only: pooled over threads",
    "links": "Conversations: pooled over threads",
    "about": "--about, and as many posts by BM25: the mean over queries",
}
_HEADINGS = {"f": "F", "link_f": "link F", "one_to_one": "one-to-one"}
_WITH_INTERVAL: dict[Table, tuple[str, ...]] = {"rouge": ("recall", "f")}  # otherwise F alone


def as_json(rows: Sequence[Row]) -> str:
    return "".join(json.dumps(_record(row), ensure_ascii=False) + "\n" for row in rows)


def as_text(rows: Sequence[Row]) -> str:
    files = list(dict.fromkeys(row.data for row in rows))
    by_file = sorted(rows, key=lambda row: files.index(row.data))
    tables = ([row for row in by_file if row.table == table] for table in _TITLES)
    return "\n".join(_table(its_rows) for its_rows in tables if its_rows)


def _record(row: Row) -> dict[str, object]:
    return {
        "table": row.table,
        "data": row.data,
        "method": row.method,
        **({"measure": row.measure} if row.measure else {}),
        _counted(row): row.count,
        **{name: round(100 * figure.value, 2) for name, figure in row.figures.items()},
        "intervals": {
            name: [round(100 * end, 2) for end in figure.interval]
            for name, figure in row.figures.items()
            if figure.interval
        },
    }


def _table(rows: Sequence[Row]) -> str:
    first = rows[0]
    labels = ["data", "method", "measure"] if first.measure else ["data", "method"]
    columns = [_padded([label, *(getattr(row, label) for row in rows)], "<") for label in labels]
    columns.append(_padded([_counted(first), *(str(row.count) for row in rows)], ">"))
    for name in dict.fromkeys(name for row in rows for name in row.figures):
        figures = [row.figures.get(name) for row in rows]
        values = [f"{100 * figure.value:.1f}" if figure else "-" for figure in figures]
        columns.append(_padded([_HEADINGS.get(name, name), *values], ">"))
        if name in _WITH_INTERVAL.get(first.table, ("f",)):
            columns.append(_padded(["95% interval", *map(_interval, figures)], ">"))
    return "\n".join([_TITLES[first.table], *("  ".join(line) for line in zip(*columns, strict=True)), ""])


def _counted(row: Row) -> str:
    return "queries" if row.table == "about" else "threads"


def _interval(figure: Estimate | None) -> str:
    return " to ".join(f"{100 * end:4.1f}" for end in figure.interval) if figure and figure.interval else "-"


def _padded(cells: list[str], align: str) -> list[str]:
    width = max(map(len, cells))
    return [f"{cell:{align}{width}}" for cell in cells]
