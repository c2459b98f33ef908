# A stream of integrations through libxengine's queue, beside the harness's own streaming variants.
include "markdown";

def name: if .variant != "library-queue" then "The harness's `\(.variant)`"
    elif .params.hybrid == 1 then "The queue, with `variant=hybrid`" else "The queue" end;

(["Stream", "Memory", ">M spectra/s", ">GB/s", ">Share of the link"] | heading),
(map(select(.kind == "measurement" and .status == "ok" and .shape.integrations > 1))
    | sort_by([.params.pinned == 0, .variant == "hybrid" or .params.hybrid == 1, .variant == "library-queue"])[]
    | (.input_bytes / .median_ms / 1e6) as $gbs
    | [name, if .params.pinned == 0 then "pageable" else "pinned" end, (.rate / 1e6 | round), ($gbs | decimals(1)),
       "\(100 * $gbs / .ceilings.link_gbs | round)%"]
    | row)
