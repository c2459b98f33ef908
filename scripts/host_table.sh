#!/bin/sh
# Prints docs/host.md with its table of instruction sets made afresh from results/host.jsonl.
set -eu
cd "$(dirname "$0")/.."

sed '/^<!-- instruction sets -->$/q' docs/host.md
jq -rs '
    def figure: if . >= 10 then round else . * 100 | round / 100 end;
    def products: .shape | .antennas * (.antennas + 1) / 2 * .channels * .spectra;
    def cell($plain): if . == null then "" else
        "\(products / .median_ms / 1e6 | figure) (\(.share * 100 | round)%"
        + if $plain and .variant == "cpu" then ", \($plain.median_ms / .median_ms | round)x)" else ")" end end;
    "| Host | Antennas x channels x spectra | Bits | `reference` | Portable | AVX2 | AVX-512 VNNI |",
    "|---|---|--:|--:|--:|--:|--:|",
    (map(select(.kind == "measurement" and .status == "ok" and .backend == "cpu" and (.shape.integrations // 1) == 1))
    | sort_by(.measured_at) | group_by([.device, .shape.antennas, .shape])[]
    | (map(select(.variant == "reference")) | last) as $plain
    | [.[0] | .device, (.shape | "\(.antennas) x \(.channels) x \(.spectra)", "\(.bits)")]
      + [$plain, (range(1; 4) as $isa | map(select(.params.isa == $isa)) | last) | cell($plain)]
    | "| \(join(" | ")) |")' results/host.jsonl
sed -n '/^<!-- end of instruction sets -->$/,$p' docs/host.md
