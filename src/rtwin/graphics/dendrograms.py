"""The tree of a hierarchical clustering."""

from typing import Any

import numpy as np

from rtwin.base.elements import strings_of
from rtwin.core.vectors import VectorLike
from rtwin.graphics.devices import log_call
from rtwin.graphics.margins import axis, title
from rtwin.graphics.primitives import segments, text
from rtwin.graphics.window import plot_new, plot_window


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
    log_call(None)
    n, heights = len(tree.order), tree.height
    places = dict(zip((-tree.order).tolist(), range(1, n + 1), strict=True))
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
    plot_window((1, n), (feet.min() - 0.02 * span * max(map(len, texts)), heights.max()))
    segments(*np.array(strokes).T, **{k: v for k, v in pars.items() if k in ("col", "lwd", "lty")})
    across = [places[-leaf] for leaf in range(1, n + 1)]
    text(across, feet - 0.01 * span, texts, srt=90, adj=(1, 0.5), xpd=True, **pars)
    axis(2)
    title(main, f'hclust (*, "{tree.method}")' if sub is None else sub, xlab, ylab)
