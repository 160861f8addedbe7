"""Copies a Dask array's tasks, so that a second pass computes its chunks anew.

Dask keeps a chunk until its last use, so two passes over one array would hold all of it in memory.
Dask's `bind` copies an array's tasks for just this case, but overlooks what a `Task` object depends
on, which breaks sliced, rechunked and delayed arrays. So such layers are copied here instead.
"""

from collections.abc import Hashable
from typing import Any

import dask.array as da
from dask._task_spec import convert_legacy_graph
from dask.base import clone_key
from dask.blockwise import Blockwise
from dask.delayed import Delayed
from dask.graph_manipulation import bind
from dask.highlevelgraph import HighLevelGraph, Layer, MaterializedLayer
from dask.task_spec import DataNode, Task, TaskRef


def reread(array: da.Array, after: Delayed, purpose: str) -> da.Array:
    """The same array, from copies of its tasks that start only once `after` is done.

    Arrays that are reread for one purpose share the tasks that they shared before.
    """
    layers = {name: _copyable(name, layer) for name, layer in array.dask.layers.items()}
    graph = HighLevelGraph(layers, array.dask.dependencies)
    same = da.Array(graph, array.name, array.chunks, meta=array)
    copy: da.Array = bind(same, after, seed=(after.key, purpose))
    return copy


def _copyable(name: Hashable, layer: Layer) -> Layer:
    if isinstance(layer, Blockwise):
        return layer
    kind = _SharedLayer if str(name).startswith("rechunk-p2p-") else _TaskLayer
    return kind(layer, layer.annotations)


class _SharedLayer(MaterializedLayer):  # type: ignore[misc, unused-ignore]
    """A peer-to-peer rechunk can run only once, so each reading takes that run's results."""

    def clone(self, keys: set[Any], seed: Hashable, bind_to: Any = None) -> tuple[Layer, bool]:
        copies = (_delayed_alias(clone_key(key, seed), key, bind_to) for key in self)
        return MaterializedLayer({task.key: task for task in copies}, self.annotations), True


class _TaskLayer(MaterializedLayer):  # type: ignore[misc, unused-ignore]
    def clone(self, keys: set[Any], seed: Hashable, bind_to: Any = None) -> tuple[Layer, bool]:
        nodes = convert_legacy_graph(self, keys)
        copies = {}
        for key in self:
            node, copy = nodes.get(key), clone_key(key, seed)
            if node is None or isinstance(node, DataNode):  # in memory anyway, so not copied
                copies[copy] = _delayed_alias(copy, key, bind_to)
            elif inputs := node.dependencies & keys:
                copies[copy] = node.substitute({old: clone_key(old, seed) for old in inputs}, copy)
            else:
                copies[copy] = Task(copy, _first, node, TaskRef(bind_to))
        return MaterializedLayer(copies, self.annotations), True


def _delayed_alias(alias: Any, key: Any, after: Any) -> Task:
    return Task(alias, _first, TaskRef(key), TaskRef(after))


def _first(result: object, _awaited: object) -> object:
    return result
