"""The tree of a hierarchical clustering."""

from typing import Any

import numpy as np

from rtwin.base.elements import strings_of
from rtwin.core.vectors import VectorLike
from rtwin.graphics.devices import log_call
from rtwin.graphics.margins import axis, title
from rtwin.graphics.parameters import par
from rtwin.graphics.primitives import segments, text
from rtwin.graphics.window import plot_new, plot_window

# In inches: the space under a leaf, and the width of a letter of its label.
_GAP, _LETTER = 0.17, 0.1


def plot_hierarchy(
    tree: Any,
    labels: VectorLike = None,
    hang: float = 0.1,
    main: VectorLike = "Cluster Dendrogram",
    sub: VectorLike = None,
    xlab: VectorLike = "",
    ylab: VectorLike = "Height",
    data_name: str | None = None,
    **pars: Any,
) -> None:
    """Leaves hang below their branch by the share ``hang`` of the tree, or from 0 if negative."""
    log_call("hclust", height=tree.height, order=tree.order)
    n, heights = len(tree.order), tree.height
    places: dict[int, float] = dict(zip((-tree.order).tolist(), range(1, n + 1), strict=True))
    span, feet, strokes = np.ptp(heights) or 1.0, np.empty(n), []
    for step, (parts, height) in enumerate(zip(tree.merge.tolist(), heights, strict=True), 1):
        left, right = (places[part] for part in parts)
        places[step] = (left + right) / 2
        strokes.append((left, height, right, height))
        for part in parts:
            if part < 0:
                feet[-part - 1] = height - hang * span if hang >= 0 else 0.0
            foot = feet[-part - 1] if part < 0 else heights[part - 1]
            strokes.append((places[part], foot, places[part], height))
    names = next(v for v in (labels, tree.labels, range(1, n + 1)) if v is not None)
    texts = [""] * n if labels is False else strings_of(names)
    plot_new()
    share = min((_GAP + _LETTER * max(map(len, texts))) / par("pin")[1], 0.5)
    extent = (heights.max() - feet.min()) / (1 - share)
    plot_window((1, n), (heights.max() - extent, heights.max()))
    segments(*np.array(strokes).T, **{k: v for k, v in pars.items() if k in ("col", "lwd", "lty")})
    across = [places[-leaf] for leaf in range(1, n + 1)]
    text(
        across, feet - extent * _GAP / par("pin")[1], texts, srt=90, adj=(1, 0.5), xpd=True, **pars
    )
    axis(2)
    title(main, f'hclust (*, "{tree.method}")' if sub is None else sub, xlab, ylab)
