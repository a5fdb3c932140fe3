"""What every loader returns. It is defined beside the models, which take it."""

from ..models.dataset import Dataset

__all__ = ["Dataset"]
