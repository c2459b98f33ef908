"""GNU Radio blocks that run in libxengine, each on a device of its own choice."""

import warnings
from typing import Any

import numpy as np
from gnuradio import gr
from numpy.typing import NDArray

from .library import Block

WORK_DONE = -1


class block(gr.basic_block):
    """block("fir_filter", device="cuda:0", values=taps): the names and keys are those of `harness dsp`."""

    def __init__(self, name: str, /, device: str = "auto", **params: object) -> None:
        self.engine = Block(name, params, device)
        gr.basic_block.__init__(
            self,
            name="xengine " + name,
            in_sig=self.engine.input_types or None,
            out_sig=self.engine.output_types,
        )
        if self.engine.warning:
            warnings.warn(self.engine.warning, stacklevel=2)
        decimation = params.get("decimation")
        if isinstance(decimation, int):
            self.set_relative_rate(1, decimation)
        self.pending: list[NDArray[Any]] = [np.empty(0, kind) for kind in self.engine.output_types]

    def has_pending(self) -> bool:
        """Output that did not fit in GNU Radio's buffer waits here."""
        return any(len(samples) for samples in self.pending)

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        return [0 if self.has_pending() else 1] * ninputs

    def general_work(self, input_items: list[NDArray[Any]], output_items: list[NDArray[Any]]) -> int:
        if not self.has_pending():
            count = min(map(len, input_items)) if input_items else len(output_items[0]) + self.engine.slack
            try:
                self.pending = self.engine.process(input_items, count)
            except (ValueError, RuntimeError) as failure:  # raised from here, it would hang the flowgraph
                warnings.warn(f"{self.name()} has stopped: {failure}", stacklevel=1)
                return WORK_DONE
            self.consume_each(count)
            if not input_items and not self.has_pending():
                return WORK_DONE
        for port, (output, samples) in enumerate(zip(output_items, self.pending, strict=True)):
            count = min(len(output), len(samples))
            output[:count] = samples[:count]
            self.pending[port] = samples[count:]
            self.produce(port, count)
        return int(gr.WORK_CALLED_PRODUCE)
