"""Finds out whether keeping some arrays in the GPU's L2 cache makes a step faster, and keeps them there.

A binding of libmemlens, which does all the measuring and deciding.
"""

from ._census import census
from ._classify import Pointer, classify
from ._library import Error
from ._tune import Plan, tune

__all__ = ["Error", "Plan", "Pointer", "census", "classify", "tune"]
