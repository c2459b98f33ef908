# xengine.correlate beside torch.einsum and CuPy's matmul.
include "markdown";

def peer($own): "\(.ms | decimals(2)) (\(.ms / $own | round)x)", (.multiply_ms | decimals(2));

(["Inputs x channels x spectra", ">`xengine`, PyTorch array", ">`torch.einsum`", ">Its product alone",
  ">`xengine`, CuPy array", ">`cupy.matmul`", ">Its product alone", ">Their largest error"] | heading),
(.[] | .xengine as $own
    | [(.shape | "\(.antennas) x \(.channels) x \(.spectra)"),
       ($own.torch_ms | decimals(3)), (.torch | peer($own.torch_ms)),
       ($own.cupy_ms | decimals(3)), (.cupy | peer($own.cupy_ms)),
       ([.torch, .cupy | .largest_error] | max)]
    | row),
"",
(.[0] | "\(.device), PyTorch \(.versions.torch), CuPy \(.versions.cupy).")
