"""Keeps a Python block alive for as long as a flowgraph may call it.

GNU Radio 3.10 holds no reference to a Python block, and crashes when it calls one that has been freed. So
each flowgraph and hierarchical block is made to hold those of ours that it connects, and the hierarchical
blocks around them. The hook is below `connect`, which a script may look up before this file is imported.
"""

import gc
import weakref
from collections import Counter
from collections.abc import Callable
from typing import Any

from gnuradio import gr

known: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()  # by GNU Radio's unique_id
running: set[Any] = set()  # a block that has been disconnected runs on until its flowgraph is unlocked


def halt(graph: Any) -> None:
    """A running flowgraph would wait for Python's lock as it is destroyed, or call Python after its end."""
    gr.top_block_stop_unlocked(graph)
    gr.top_block_wait_unlocked(graph)


def held_by(graph: Any) -> Counter[Any]:
    if "_xengine_blocks" not in vars(graph):
        graph._xengine_blocks = Counter()
        known[graph.unique_id()] = graph
        if isinstance(graph, gr.top_block):
            weakref.finalize(graph, halt, graph._impl)
    held: Counter[Any] = graph._xengine_blocks
    return held


def counting(method: str, step: int) -> Callable[..., None]:
    def call(graph: Any, *ends: Any) -> None:
        getattr(graph._impl, method)(*ends)
        for end in ends[::2]:  # blocks and ports take turns
            part = known.get(end.unique_id())
            if part is not None and part is not graph:
                held = held_by(graph)
                held[part] += step
                if held[part] <= 0:
                    del held[part]

    return call


def hook() -> None:
    for name, step in ("primitive_connect", 1), ("primitive_disconnect", -1):
        setattr(gr.hier_block2, name, counting(name, step))
        for graph in [each for each in gc.get_objects() if issubclass(type(each), gr.hier_block2)]:
            vars(graph).pop(name, None)  # later releases of 3.10 copy each method into a new flowgraph


hook()
