"""The core's contexts, of which each thread keeps its own."""

import functools
import operator
import os
import threading

from . import _core
from ._libraries import Library

_CONTEXTS_PER_THREAD = 16
_MAX_THREADS = 2**31 - 1
_threads = 0  # OpenMP's default


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.context_for = functools.lru_cache(_CONTEXTS_PER_THREAD)(_core.Context)
        self.is_forked = False


_state = _ThreadState()


def context_for(device: str, library: Library) -> _core.Context:
    context = _state.context_for(device, library.gpu, library.stream, library.stream_owner)
    context.set_threads(1 if _state.is_forked else _threads)
    return context


def set_threads(threads: int | None) -> None:
    """Sets how many CPU threads each later call may use, in the whole process.

    With None, as at first, that is OpenMP's default: ``OMP_NUM_THREADS``, or else all cores.
    No result depends on it.
    """
    global _threads
    if threads is not None and operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, or None, not {threads}")
    _threads = min(operator.index(threads or 0), _MAX_THREADS)


def release_contexts() -> None:
    """Frees the scratch memory that the calling thread holds, on the host and on the GPUs.

    Later calls allocate it anew. A thread's scratch is also freed when the thread ends.
    """
    _state.context_for.cache_clear()


def _enter_forked_child() -> None:
    # OpenMP's workers do not survive a fork, and this thread would wait for them for ever.
    _state.is_forked = True
    release_contexts()


os.register_at_fork(after_in_child=_enter_forked_child)
