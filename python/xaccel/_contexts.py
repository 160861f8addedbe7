"""The core's contexts, of which each thread keeps its own."""

import functools
import operator
import os
import threading

from . import _core
from ._libraries import HOST, Library, Place

_CONTEXTS_PER_THREAD = 16
_MAX_THREADS = 2**31 - 1
_fork_survivor = 0  # in a forked child, the id of the thread that forked: it keeps to one core


def _open(device: str, place: Place) -> tuple[Library, _core.Context]:
    library = place[0](*place[1:])
    may_thread = threading.get_ident() != _fork_survivor
    allocate = None if library.gpu == HOST else library.allocate
    context = _core.Context(
        device,
        library.gpu,
        library.stream_handle,
        library.stream,
        allocate,
        library.knows_stream,
        may_thread,
    )
    return library, context


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.open = functools.lru_cache(_CONTEXTS_PER_THREAD)(_open)


contexts = _Contexts()


def set_threads(threads: int | None) -> None:
    """Sets how many CPU threads each later call may use, in the whole process.

    With None, as at first, that is OpenMP's default: ``OMP_NUM_THREADS``, or else all cores.
    No result depends on it.
    """
    if threads is not None and operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, or None, not {threads}")
    _core.set_threads(min(operator.index(threads or 0), _MAX_THREADS))


def release_contexts() -> None:
    """Frees the scratch memory that the calling thread holds, on the host and on the GPUs.

    What came from the pool of CuPy, PyTorch or JAX goes back there.
    Later calls allocate it anew. A thread's scratch is also freed when the thread ends.
    """
    contexts.open.cache_clear()


def _enter_forked_child() -> None:
    # Most children are the workers of a pool, which share the cores among them.
    global _fork_survivor
    _fork_survivor = threading.get_ident()
    release_contexts()


os.register_at_fork(after_in_child=_enter_forked_child)
