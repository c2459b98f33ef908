"""GNU Radio blocks that run in libxengine, each on a device of its own choice."""

import ctypes
import math
import threading
import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import pmt
from gnuradio import gr
from numpy.typing import ArrayLike

from . import _lifetime
from ._binding import Address, Count, Error, check, library
from .library import Block

WORK_DONE, WORK_CALLED_PRODUCE = -1, -2
PHASE_KEY = pmt.intern("phase_est")
FAR = 1 << 60  # a sample whose place in an output shows the decimation
DECIMATION_MAX = 1 << 20  # GNU Radio sizes a buffer by a block's rate
SOURCE_SAMPLES_MAX = 1 << 20
CALL_OUTPUTS, CALL_INPUTS_MAX = 2048, 1 << 15  # of a decimator, to pay for the call into Python
KEPT_BY_NEW_TAPS = "type", "decimation", "threads", "prompt"

address_in = ctypes.PYFUNCTYPE(Address, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Backlog:
    """The samples of one output that the engine has made and GNU Radio has not yet taken."""

    def __init__(self, kind: type) -> None:
        self.sample_bytes = np.dtype(kind).itemsize
        self.memory = ctypes.create_string_buffer(0)
        self.start = self.count = 0
        self.ready = 0  # of those, the ones that may be sent
        self.sent = 0  # in all

    def make_room(self, count: int) -> int:
        """Returns the address for so many more."""
        old, kept_bytes = self.memory, self.count * self.sample_bytes
        if len(old) < kept_bytes + count * self.sample_bytes:
            self.memory = ctypes.create_string_buffer(2 * (kept_bytes + count * self.sample_bytes))
        if kept_bytes:
            ctypes.memmove(self.memory, ctypes.addressof(old) + self.start * self.sample_bytes, kept_bytes)
        self.start = 0
        return ctypes.addressof(self.memory) + kept_bytes

    def send(self, address: int, room: int) -> int:
        count, size = min(room, self.ready), self.sample_bytes
        ctypes.memmove(address, ctypes.addressof(self.memory) + self.start * size, count * size)
        self.start += count
        self.sent += count
        self.count -= count
        self.ready -= count
        return count


class block(gr.basic_block):
    """block("fir_filter", device="cuda:0", values=taps): the names and keys are those of `harness dsp`.

    As GNU Radio's own blocks do, it works on one host thread, unless `threads` says otherwise.
    """

    def __init__(self, name: str, /, device: str = "auto", **params: object) -> None:
        self.engine = engine = Block(name, {"threads": 1, "prompt": 1, **params}, device)
        gr.basic_block.__init__(
            self, name="xengine " + name, in_sig=engine.input_types or None, out_sig=engine.output_types
        )
        _lifetime.known[self.unique_id()] = self
        if engine.warning:
            warnings.warn(engine.warning, stacklevel=2)
        far_place = engine.locate(0, 0, FAR)
        self.decimation_factor = factor = round(FAR / far_place) if far_place >= FAR // DECIMATION_MAX else 1
        if factor > 1:
            # GNU Radio makes the buffer before a block hold what two outputs take, so until start() an output
            # stands for a call's. An output multiple would do too, but clashes with set_max_output_buffer.
            self.set_relative_rate(1, factor * max(1, min(CALL_OUTPUTS, CALL_INPUTS_MAX // factor)))
        self.set_tag_propagation_policy(gr.TPP_DONT)  # a chain's outputs may differ in rate
        self.engine_lock = threading.Lock()  # against a slider's thread
        self.thread_state: tuple[int, int] | None = None
        self.has_tags = self.has_ready = False
        self.taken = 0  # as the engine counts: a flowgraph that starts again counts from 0
        self.input_bytes = [np.dtype(kind).itemsize for kind in engine.input_types]
        self.backlogs = [Backlog(kind) for kind in engine.output_types]
        self.inputs = (Address * len(self.input_bytes))()
        self.outputs = (Address * len(self.backlogs))()
        self.written = (Count * len(self.backlogs))()

    def set(self, changes: Mapping[str, object] | None = None, /, **more: object) -> None:
        """Changes parameters, also while it runs: set(freq=440), or set({"freq": 440})."""
        with self.engine_lock:
            self.engine.set({**(changes or {}), **more})

    # GNU Radio's names for the same.

    def relative_rate(self) -> float:
        return 1 / self.decimation_factor

    def set_k(self, k: complex) -> None:
        self.set(re=k.real, im=k.imag)

    def set_taps(self, taps: ArrayLike) -> None:
        params = self.engine.params
        is_complex = params.get("type") == "float" and self.engine.output_types == [np.complex64]
        self.set(
            {key: None for key in params if key not in KEPT_BY_NEW_TAPS},
            values=np.asarray(taps, complex if is_complex else None),
        )

    def set_gain(self, gain: float) -> None:
        self.set(gain=gain)

    def set_frequency(self, frequency: float) -> None:
        self.set(freq=frequency)

    def set_amplitude(self, amplitude: float) -> None:
        self.set(amplitude=amplitude)

    def set_sampling_freq(self, rate: float) -> None:
        self.set(samp_rate=rate)

    def set_loop_bandwidth(self, bandwidth: float) -> None:
        self.set(loop_bw=bandwidth)

    # What the scheduler calls.

    def start(self) -> bool:
        _lifetime.running.add(self)
        self.set_relative_rate(1, self.decimation_factor)
        # This is the block's own thread. Unless its Python state is held, each call makes and frees one,
        # which costs more than a short filter does.
        self.thread_state = threading.get_ident(), ctypes.pythonapi.PyGILState_Ensure()
        return True

    def stop(self) -> bool:
        _lifetime.running.discard(self)
        if self.thread_state and self.thread_state[0] == threading.get_ident():
            ctypes.pythonapi.PyGILState_Release(self.thread_state[1])
        self.thread_state = None
        return True

    def handle_forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        return [0 if self.has_ready else 1] * ninputs

    def handle_general_work(
        self, room: int, counts: Sequence[int], inputs: Sequence[object], outputs: Sequence[object]
    ) -> int:
        """In place of general_work, for which GNU Radio wraps each buffer in an array at more cost than most
        blocks have."""
        try:
            with self.engine_lock:
                if inputs and not self.has_ready:
                    self.take([address_in(capsule, None) for capsule in inputs], min(counts))
                elif not self.has_ready and not self.generate(room):
                    return WORK_DONE
        except Error as failure:  # raised from here, it would hang the flowgraph
            warnings.warn(f"{self.name()} has stopped: {failure}", stacklevel=1)
            return WORK_DONE
        for port, backlog in enumerate(self.backlogs):
            self.gateway.produce(port, backlog.send(address_in(outputs[port], None), room))
        self.has_ready = any(backlog.ready for backlog in self.backlogs)
        return WORK_CALLED_PRODUCE

    def process(self, inputs: Sequence[int], start: int, end: int) -> None:
        room = end - start + self.engine.slack
        for port, address in enumerate(inputs):
            self.inputs[port] = address + start * self.input_bytes[port]
        for port, backlog in enumerate(self.backlogs):
            self.outputs[port] = backlog.make_room(room)
        check(
            library.xengine_block_process(
                self.engine.handle, self.inputs, end - start, self.outputs, room, self.written
            )
        )
        for port, backlog in enumerate(self.backlogs):
            backlog.ready = backlog.count = backlog.count + self.written[port]

    def generate(self, count: int) -> bool:
        """False once a source has ended. A chain may need many samples to give one."""
        while self.engine.remaining() > 0:
            self.process([], 0, count)
            if any(self.written):
                return True
            count = min(2 * count, SOURCE_SAMPLES_MAX)
        return False

    def take(self, inputs: Sequence[int], count: int) -> None:
        done = 0
        for at, phase in self.pass_tags(len(inputs), count):
            self.process(inputs, done, at)
            self.engine.set_phase(phase)
            done = at
        self.process(inputs, done, count)
        self.gateway.consume_each(count)
        self.taken += count
        if self.has_tags:  # a decimated sample waits for the inputs whose tags would be rounded to it
            for port, backlog in enumerate(self.backlogs):
                end = max(self.engine.locate(source, port, self.taken) for source in range(len(inputs)))
                if end >= 0:
                    backlog.ready = max(0, min(backlog.count, end - backlog.sent))

    def pass_tags(self, input_count: int, count: int) -> list[tuple[int, float]]:
        """Puts the next samples' tags on the outputs. Returns the places and phases of phase_est tags."""
        phases = []
        for source in range(input_count):
            for tag in self.gateway.get_tags_in_window(source, 0, count):
                self.has_tags = True
                at = tag.offset - self.gateway.nitems_read(source)
                for port, backlog in enumerate(self.backlogs):
                    place = self.engine.locate(source, port, self.taken + at)
                    if place >= 0:
                        offset = self.gateway.nitems_written(port) + max(0, place - backlog.sent)
                        self.gateway.add_item_tag(port, offset, tag.key, tag.value, tag.srcid)
                is_number = pmt.is_real(tag.value) or pmt.is_integer(tag.value)
                if pmt.eq(tag.key, PHASE_KEY) and is_number and math.isfinite(pmt.to_double(tag.value)):
                    phases.append((at, pmt.to_double(tag.value)))
        return sorted(phases)
