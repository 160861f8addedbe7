"""Copies a Dask array's tasks, so that a second pass computes its chunks anew.

Dask keeps a chunk until its last use, so two passes over one array would hold all of it in memory.
Dask's `bind` copies an array's tasks for just this case, but overlooks what a `Task` object depends
on, which breaks sliced, rechunked and delayed arrays. So such layers are copied here instead.
"""

from collections.abc import Callable, Hashable
from typing import Any

import dask.array as da
from dask import istask
from dask.base import clone_key
from dask.blockwise import Blockwise
from dask.delayed import Delayed
from dask.graph_manipulation import bind
from dask.highlevelgraph import HighLevelGraph, Layer, MaterializedLayer
from dask.task_spec import GraphNode, Task, TaskRef


def reread(array: da.Array, after: Delayed, purpose: str) -> da.Array:
    """The same array, from copies of its tasks that start only once `after` is done.

    Arrays that are reread for one purpose share the tasks that they shared before.
    """
    layers = {name: _copyable(layer) for name, layer in array.dask.layers.items()}
    graph = HighLevelGraph(layers, array.dask.dependencies)
    same = da.Array(graph, array.name, array.chunks, meta=array)
    copy: da.Array = bind(same, after, seed=(after.key, purpose))
    return copy


def _copyable(layer: Layer) -> Layer:
    if isinstance(layer, Blockwise):
        return layer
    has_inner_tasks = len(layer) > len(layer.get_output_keys())
    kind = _SharedLayer if has_inner_tasks else _TaskLayer
    return kind(layer, layer.annotations)


class _SharedLayer(MaterializedLayer):  # type: ignore[misc, unused-ignore]
    """A layer that runs only once, so that each reading takes that run's results.

    Dask's contract for copying a layer renames only its outputs. One that has further tasks may
    rely on their names, as a peer-to-peer rechunk does.
    """

    def clone(self, keys: set[Any], seed: Hashable, bind_to: Any = None) -> tuple[Layer, bool]:
        copies = (_delayed_alias(clone_key(key, seed), key, bind_to) for key in self)
        return MaterializedLayer({task.key: task for task in copies}, self.annotations), True


class _TaskLayer(MaterializedLayer):  # type: ignore[misc, unused-ignore]
    def clone(self, keys: set[Any], seed: Hashable, bind_to: Any = None) -> tuple[Layer, bool]:
        inputs = set()

        def rename(key: Any) -> Any:
            inputs.add(key)
            return clone_key(key, seed)

        copies = {}
        for key, task in self.items():
            inputs.clear()
            copy = clone_key(key, seed)
            renamed = _renamed(task, keys, rename, copy)
            if inputs - {key}:
                copies[copy] = renamed
            elif isinstance(task, Task):
                copies[copy] = Task(copy, _first, task, TaskRef(bind_to))
            elif type(task) is tuple and istask(task):
                copies[copy] = (_first, task, bind_to)
            else:  # data, which is in memory anyway
                copies[copy] = _delayed_alias(copy, key, bind_to)
        return MaterializedLayer(copies, self.annotations), True


def _renamed(part: Any, keys: set[Any], rename: Callable[[Any], Any], own_key: Any = None) -> Any:
    """A task or a part of one, with each of `keys` that it refers to renamed, under `own_key`.

    Dask's graphs have two forms of task, which may be mixed: objects, and plain tuples and lists.
    """
    if isinstance(part, GraphNode):
        return part.substitute({key: rename(key) for key in part.dependencies & keys}, own_key)
    if isinstance(part, TaskRef):
        return TaskRef(rename(part.key)) if part.key in keys else part
    if _is_one_of(part, keys):
        return rename(part)
    if type(part) in (tuple, list, set):
        return type(part)(_renamed(item, keys, rename) for item in part)
    if type(part) is dict:
        return {name: _renamed(item, keys, rename) for name, item in part.items()}
    return part


def _is_one_of(part: Any, keys: set[Any]) -> bool:
    try:
        return isinstance(part, str | tuple) and part in keys
    except TypeError:  # a tuple that holds something without a hash, such as a list
        return False


def _delayed_alias(alias: Any, key: Any, after: Any) -> Task:
    return Task(alias, _first, TaskRef(key), TaskRef(after))


def _first(result: object, _awaited: object) -> object:
    return result
