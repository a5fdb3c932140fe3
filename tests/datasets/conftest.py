import pytest

from minireg.datasets import load_csv


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    """load_csv, given a file's content in place of its path."""
    path = tmp_path_factory.mktemp("csv") / "pets.csv"

    def load(text, *arguments, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_csv(path, *arguments, **options)

    return load
