"""Build the executed notebooks, and the syllabus's pictures, from the lesson scripts.

python tutorials/build_notebooks.py            # needs the `notebooks` extra
python tutorials/build_notebooks.py --check    # fail if a notebook is out of date
"""

import base64
import sys
import tempfile
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient

HERE = Path(__file__).parent
SCRIPTS = sorted(HERE.glob("[0-9][0-9]_*.py"))
MAX_BYTES = 4_000_000


def notebook_of(script):
    return HERE / "notebooks" / f"{script.stem}.ipynb"


def cells(path):
    return [(cell.cell_type, cell.source) for cell in jupytext.read(path).cells]


def build(script):
    notebook = jupytext.read(script)
    # In an empty folder the lessons use simulated data, never the course's own files.
    with tempfile.TemporaryDirectory() as folder:
        NotebookClient(notebook, kernel_name="python3", record_timing=False).execute(
            cwd=folder
        )
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
    }
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", {}  # random ones would change each time
    nbformat.write(nbformat.from_dict(notebook), notebook_of(script))
    outputs = [
        o.get("data", {}) for cell in notebook.cells for o in cell.get("outputs", [])
    ]
    first = next(output["image/png"] for output in outputs if "image/png" in output)
    (HERE / "pictures" / f"{script.stem}.png").write_bytes(base64.b64decode(first))
    print("Built", notebook_of(script).name)


def check():
    notebooks = sorted(HERE.glob("notebooks/*.ipynb"))
    if notebooks != [notebook_of(script) for script in SCRIPTS]:
        sys.exit("Each lesson needs exactly one notebook: run build_notebooks.py.")
    if stale := [s.name for s in SCRIPTS if cells(s) != cells(notebook_of(s))]:
        sys.exit(f"The notebooks of {stale} are out of date: run build_notebooks.py.")
    if sum(path.stat().st_size for path in notebooks) > MAX_BYTES:
        sys.exit(
            f"The notebooks are over {MAX_BYTES:,} bytes: use fewer or smaller figures."
        )
    print("The notebooks match their scripts.")


if __name__ == "__main__":
    if "--check" not in sys.argv:
        for script in SCRIPTS:
            build(script)
    check()
