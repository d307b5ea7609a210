"""The activity chart of a page: bars of messages over time, with a mark for each pick."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from bot.files.report import Line, Report

_MAX_BARS = 56
_MAX_TICKS = 5
_HOUR, _DAY = 60, 1440
# Minutes in a bar, and bars between ticks, so that ticks fall on round times.
_SCALES = (
    (1, 5), (2, 5), (5, 6), (10, 6), (15, 4), (30, 6), (_HOUR, 6), (2 * _HOUR, 12), (3 * _HOUR, 8),
    (6 * _HOUR, 4), (12 * _HOUR, 2), (_DAY, 7),
)  # fmt: skip
_EDGE = 0.06  # a label nearer the edge than this would not fit
_MARK_WIDTH = 0.058  # as a share of the chart, on a phone
_MAX_LANES = 10


@dataclass(frozen=True, slots=True)
class Bar:
    """The messages of one stretch."""

    label: str
    count: int
    height: float


@dataclass(frozen=True, slots=True)
class Mark:
    """A pick. Marks that would overlap stand in lanes, one below the other."""

    line: Line
    topic: int
    at: float
    lane: int


@dataclass(frozen=True, slots=True)
class Timeline:
    """Places and heights are shares, from 0 to 1."""

    bars: Sequence[Bar]
    ticks: Sequence[tuple[float, str]]
    marks: Sequence[Mark]


@dataclass(frozen=True, slots=True)
class _Axis:
    start: datetime
    step: timedelta
    bars: int
    bars_per_tick: int

    def place(self, time: datetime) -> float:
        """In bars from the start, by the wall clock."""
        return (time.replace(tzinfo=None) - self.start) / self.step

    def label(self, bar: int) -> str:
        time, length = self.start + bar * self.step, self.bars * self.step
        if length > timedelta(days=180):
            return f"{time:%Y-%m-%d}"
        if length > timedelta(days=1) and not (time.hour or time.minute):
            return f"{time:%m-%d}"
        return f"{time:%H:%M}" if length <= timedelta(days=3) else f"{time:%m-%d %H:%M}"


def timeline(report: Report) -> Timeline | None:
    """None where the messages have no times, or too few to draw."""
    if len(set(report.times)) < 2:
        return None
    axis = _axis(min(report.times).replace(tzinfo=None), max(report.times).replace(tzinfo=None))
    counts = Counter(min(max(int(axis.place(time)), 0), axis.bars - 1) for time in report.times)
    tallest = max(counts.values())
    return Timeline(
        [Bar(axis.label(bar), counts[bar], counts[bar] / tallest) for bar in range(axis.bars)],
        _ticks(axis),
        _marks(report, axis),
    )


def _axis(first: datetime, last: datetime) -> _Axis:
    first, last = sorted((first, last))  # the clocks may have gone back between them
    needed = (last - first) / timedelta(minutes=_MAX_BARS - 2)
    minutes, per_tick = next((each for each in _SCALES if each[0] >= needed), (_DAY * ceil(needed / _DAY), 1))
    step, midnight = timedelta(minutes=minutes), first.replace(hour=0, minute=0, second=0, microsecond=0)
    start = midnight + (first - midnight) // step * step
    return _Axis(start, step, (last - start) // step + 1, per_tick)


def _ticks(axis: _Axis) -> list[tuple[float, str]]:
    since_midnight = timedelta(hours=axis.start.hour, minutes=axis.start.minute) // axis.step
    round_bars = range(-since_midnight % axis.bars_per_tick, axis.bars, axis.bars_per_tick)
    bars = [bar for bar in round_bars if _EDGE < bar / axis.bars < 1 - _EDGE] or [axis.bars // 2]
    most = _MAX_TICKS - (len(axis.label(bars[0])) > len("00:00"))
    return [(bar / axis.bars, axis.label(bar)) for bar in bars[:: ceil(len(bars) / most)]]


def _marks(report: Report, axis: _Axis) -> list[Mark]:
    picks = [
        (axis.place(line.quote.post.time.astimezone(report.selection.zone)) / axis.bars, number, line)
        for number, section in enumerate(report.sections, start=1)
        for group in section.groups
        for line in group
        if section.is_topic and not line.is_context and line.quote.post.time
    ]
    marks, taken_to = [], [-1.0] * _MAX_LANES
    for at, number, line in sorted(picks, key=lambda pick: pick[0]):
        free = (lane for lane, end in enumerate(taken_to) if end <= at)
        lane = next(free, taken_to.index(min(taken_to)))
        taken_to[lane] = at + _MARK_WIDTH
        marks.append(Mark(line, number, at, lane))
    return marks
