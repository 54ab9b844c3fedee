"""A loop of `points` or `segments` calls as one shape: matplotlib pays by the artist."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from rtwin.graphics.shapes import Frame, Pen, Points, Segments, Shape


def _joined(lists: list[list[Any]], counts: list[int]) -> list[Any]:
    """Each list recycled to its count; a single value, where all have the same."""
    if len(lists[0]) == 1 and lists.count(lists[0]) == len(lists):
        return lists[0]
    pairs = zip(lists, counts, strict=True)
    return [v for values, count in pairs for v in itertools.islice(itertools.cycle(values), count)]


def _pen(pens: list[Pen], counts: list[int]) -> Pen:
    colours, widths, dashes = (_joined([pen[i] for pen in pens], counts) for i in range(3))  # type: ignore[misc]
    return pens[0]._replace(colours=colours, widths=widths, dashes=dashes)


def _points(run: list[Points]) -> Points:
    x, y, symbols, sizes, fills, pens = map(list, zip(*run, strict=True))
    counts = [len(values) for values in x]
    marks = _joined(symbols, counts), _joined(sizes, counts), _joined(fills, counts)
    return Points(np.concatenate(x), np.concatenate(y), *marks, _pen(pens, counts))


def _segments(run: list[Segments]) -> Segments:
    counts = [shape.ends.shape[1] for shape in run]
    return Segments(np.hstack([s.ends for s in run]), _pen([s.pen for s in run], counts))


def _kind(item: tuple[Frame, Shape]) -> object:
    frame, shape = item
    if isinstance(shape, Points) and len(shape.x):
        return frame, shape.symbols, shape.pen[3:]
    if isinstance(shape, Segments) and shape.ends.size:
        return frame, shape.pen[2:]
    return object()


def merged(listed: list[tuple[Frame, Shape]]) -> Iterator[tuple[Frame, Shape]]:
    """The same picture, with each run of like shapes joined."""
    for _, group in itertools.groupby(listed, _kind):
        frames, run = map(list, zip(*group, strict=True))
        if len(run) == 1:
            yield frames[0], run[0]
        else:
            yield frames[0], _points(run) if isinstance(run[0], Points) else _segments(run)
