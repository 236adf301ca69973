"""The default model."""

from sonocline.models.auto.model import Auto

__all__ = ["Auto"]
