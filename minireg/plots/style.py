"""What the plots share: colours, markers, and text that is shown as it was typed."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

# Okabe and Ito's colour-blind-safe palette. Markers and dashes repeat what colour says.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555"]
MARKERS = "o^sDvPX*"
DASHES = ["-", "--", "-.", ":"]
MAX_LEGEND = 12  # entries; the rest are counted

AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}


def colour(k: int) -> str:
    return COLOURS[k % len(COLOURS)]


def line_style(k: int) -> dict[str, Any]:
    return {"color": colour(k), "linestyle": DASHES[k % len(DASHES)]}


def axes(ax: Axes | None) -> Axes:
    return plt.subplots(figsize=(6, 4.4), layout="constrained")[1] if ax is None else ax


def legend(ax: Axes, handles: list[Any], labels: Iterable[Any]) -> None:
    """matplotlib would hide a label such as _id, and typeset one such as $x$."""
    shown = handles[:MAX_LEGEND]
    title = f"{len(shown)} of {len(handles)}" if len(shown) < len(handles) else None
    size, columns = ("small", 1) if len(shown) <= 8 else ("x-small", 2)
    box = ax.legend(shown, ["."] * len(shown), title=title, fontsize=size, ncols=columns)
    for text, label in zip(box.get_texts(), labels, strict=False):
        text.set(text=str(label), **AS_TYPED)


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
