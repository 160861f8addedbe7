"""Registers xaccel's functions with PyTorch 2.8 or later, as ``torch.ops.xaccel``.

The functions import this by themselves when PyTorch traces them. Import it before you load a saved
program that uses them.
"""

from . import _operators as _operators
