"""Does this column matter?"""

from .models.coefficients import Summary

__all__ = ["Summary"]
