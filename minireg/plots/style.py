"""What the plots share: colours, markers, and text that is shown as it was typed."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.legend import Legend

# Seven of Okabe and Ito's colour-blind-safe palette, and three darker ones. Markers and
# dashes repeat what colour says.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555"]
COLOURS += ["#882255", "#999933", "#332288"]
MARKERS = "o^sDvPX*<>p"
DASHES = ["-", "--", "-.", ":"]
MAX_LEGEND = 12  # entries; the rest are counted

AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
MARK = "\N{ZERO WIDTH SPACE}"  # starts a label that has been escaped


def colour(k: int) -> str:
    return COLOURS[k % len(COLOURS)]


def marker(k: int) -> str:
    return MARKERS[k % len(MARKERS)]


def line_style(k: int) -> dict[str, Any]:
    return {"color": colour(k), "linestyle": DASHES[k % len(DASHES)]}


def axes(ax: Axes | None) -> Axes:
    return plt.subplots(figsize=(6, 4.4), layout="constrained")[1] if ax is None else ax


@contextmanager
def tidy() -> Iterator[None]:
    """A decorator: a plot that fails closes the figure that it opened."""
    before = set(plt.get_fignums())
    try:
        yield
    except BaseException:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
        raise


def legend(ax: Axes, handles: list[Any], labels: Iterable[Any], **style: Any) -> None:
    """matplotlib would hide a label such as _id, and typeset one such as $x$. So those are
    escaped, and `ax.legend` learns to put them back, for us and for whoever moves it."""
    shown = handles[:MAX_LEGEND]
    for handle, label in zip(shown, map(str, labels), strict=False):
        awkward = label.startswith("_") or "$" in label
        handle.set_label(MARK + label.replace("$", r"\$") if awkward else label)
    title = f"{len(shown)} of {len(handles)}" if len(shown) < len(handles) else None
    size = "small" if len(shown) <= 8 else "x-small"
    vars(ax)["legend"] = partial(_legend_as_typed, ax, title=title, fontsize=size)
    ax.legend(ncols=1 if len(shown) <= 8 else 2, **style)


def _legend_as_typed(ax: Axes, *arguments: Any, **options: Any) -> Legend:
    box = type(ax).legend(ax, *arguments, **options)
    for text in box.get_texts():
        if (label := text.get_text()).startswith(MARK):
            text.set(text=label.removeprefix(MARK).replace(r"\$", "$"), **AS_TYPED)
    return box


def show_or_save(name: str) -> None:
    """Show the current figure in a notebook. In a script, save it and say where."""
    if "ipykernel" in sys.modules:
        plt.show()
        return
    path = Path("figures", f"{name}.png")
    path.parent.mkdir(exist_ok=True)
    plt.savefig(path, dpi=100)
    plt.close()
    print(f"Saved {path}")
