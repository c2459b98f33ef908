"""Times xengine.correlate beside torch.einsum and CuPy's matmul, and prints a JSON line for each case.

Usage: python3 scripts/bench_python.py >results/python/NAME.jsonl
It needs the package, CuPy, PyTorch and 20 GB on the card. `make table` makes the table.
"""

import json
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

os.environ["CUPY_TF32"] = "1"  # tensor cores, whose 11 bits hold an 8-bit sample exactly

import cupy
import torch
import xengine

SHAPES = [(3, 64, 45000), (64, 1024, 8192), (256, 256, 8192), (1024, 16, 32768)]
SAMPLE_SECONDS = 0.1
FEWEST_RUNS = 3


def median_ms(work: Callable[[], object]) -> float:
    """On the host's clock, from the call until the card is idle, after one run to warm up."""
    times: list[float] = []
    while len(times) <= FEWEST_RUNS or sum(times[1:]) < SAMPLE_SECONDS:
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[1:])


def torch_convert(samples: Any) -> Any:
    """To complex64 [channel][input][time]. Turning the bytes first moves the fewest."""
    turned = samples.view(torch.int16)[..., 0].permute(2, 1, 0).contiguous()
    return torch.view_as_complex(turned[..., None].view(torch.int8).float())


def torch_multiply(x: Any) -> Any:
    return torch.einsum("cit,cjt->cij", x, x.conj())


def cupy_convert(samples: Any) -> Any:
    turned = cupy.ascontiguousarray(samples.view(cupy.int16)[..., 0].transpose(2, 1, 0))
    return turned.view(cupy.int8).astype(cupy.float32).view(cupy.complex64)


def cupy_multiply(x: Any) -> Any:
    return cupy.matmul(x, x.conj().swapaxes(1, 2))


def time_peer(
    convert: Callable[[Any], Any], multiply: Callable[[Any], Any], samples: Any, exact: Any
) -> dict[str, float]:
    """Its whole matrices count as the answer: taking their upper triangles is not timed."""
    x = convert(samples)
    i, j = torch.triu_indices(samples.shape[1], samples.shape[1], device="cuda")
    sums = torch.view_as_real(torch.from_dlpack(multiply(x))[:, i, j]).double()
    error = float((sums - exact).abs().max())
    assert error < 1e-2 * float(exact.max()), "these are not the same visibilities"
    return {
        "ms": median_ms(lambda: multiply(convert(samples))),
        "multiply_ms": median_ms(partial(multiply, x)),
        "largest_error": error,
    }


def main() -> None:
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.manual_seed(1)
    for inputs, channels, spectra in SHAPES:
        tensor = torch.randint(-128, 128, (spectra, inputs, channels, 2), dtype=torch.int8, device="cuda")
        array = cupy.from_dlpack(tensor)
        exact = xengine.correlate(tensor)
        assert torch.equal(exact[:, 0, 0], tensor[:, 0].long().square().sum((0, 2)))
        line = {
            "device": torch.cuda.get_device_name(),
            "shape": {"antennas": inputs, "channels": channels, "spectra": spectra, "bits": 8},
            "versions": {"torch": torch.__version__, "cupy": cupy.__version__},
            "xengine": {
                "torch_ms": median_ms(partial(xengine.correlate, tensor)),
                "cupy_ms": median_ms(partial(xengine.correlate, array)),
            },
            "torch": time_peer(torch_convert, torch_multiply, tensor, exact),
            "cupy": time_peer(cupy_convert, cupy_multiply, array, exact),
        }
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
