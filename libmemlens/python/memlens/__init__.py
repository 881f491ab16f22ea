"""Finds out whether keeping some arrays in the GPU's L2 cache makes a step faster, and keeps them there.

A binding of libmemlens, which does all the measuring and deciding.
"""

from ._census import census
from ._classify import Pointer, classify
from ._library import Error
from ._plan import Plan
from ._tune import load, tune

__all__ = ["Error", "Plan", "Pointer", "census", "classify", "load", "tune"]
