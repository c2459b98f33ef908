# The host's whole F-engine beside the bare FFTs of FFTW.
include "markdown";

def rate($ms): .items / $ms / 1e6;

(["Host", ">Channels", ">Taps", ">`cpu`", ">FFTW, real", ">Share of it", ">FFTW, halved", ">Share of it"] | heading),
(map(select(.kind == "measurement" and .status == "ok" and .workload == "fengine" and .backend == "cpu"))
    | sort_by(.measured_at) | group_by([.device, .shape.channels, .shape.taps])[]
    | (map(select(.variant == "cpu")) | last | rate(.median_ms)) as $whole
    | [.[0] | .device, .shape.channels, .shape.taps] + [$whole | decimals(2)]
        + [range(2) as $halved | map(select(.params.halved == $halved)) | last | rate(.stages_ms.fft)
            | decimals(2), "\(100 * $whole / . | round)%"]
    | row)
