# One integration through libxengine, beside the harness's own times for the kernels that it runs.
include "markdown";

def beside($own): "\(fixed(3)) (\(. / $own | fixed(2))x)";

(["Inputs x channels x spectra", "Variant", ">Its pipeline", ">From pinned memory", ">From pageable memory",
  ">Its resident time", ">From device memory"] | heading),
(map(select(.kind == "measurement" and .status == "ok" and (.shape.integrations // 1) == 1))
    | group_by([.shape.antennas, .shape])[]
    | (map(select(.variant | startswith("library") | not)) | min_by(.resident_ms)) as $own
    | [($own.shape | "\(.antennas) x \(.channels) x \(.spectra)"), $own.variant, ($own.median_ms | fixed(3)),
       ((1, 0) as $pinned | map(select(.params.pinned == $pinned))[0].median_ms | beside($own.median_ms)),
       ($own.resident_ms | fixed(3)),
       (map(select(.variant == "library-async"))[0].resident_ms | beside($own.resident_ms))]
    | row)
