# The README's headline figures. The input is results/published.json, and then exports of the log.
include "markdown";

def three_digits: decimals([2 - (log10 | floor), 0] | max);
def span: "\(min | fixed(1))x to \(max | fixed(1))x";
def has_shape($shape): . as $row | $shape | to_entries | all($row.shape[.key] == .value);
def resident_rate: .items / .resident_ms * 1000;

.[0] as $published
| (.[1:] | map(select(.kind == "measurement" and .status == "ok"))) as $rows

| def rows($workload; $shape): $rows | map(select(.workload == $workload and has_shape($shape)));
  def ours: map(select(.variant | test("^v[0-9]")));
  def least_resident_ms: map(.resident_ms | numbers) | min;

  # Our gain at each shape, over the fastest of the chosen peers.
  def gains($workload; is_chosen; $form):
    [$published[] | select(.workload == $workload and .view == "peers" and is_chosen).figures[]] | group_by(.shape)
    | map((map(.ms) | min) / (rows($workload; .[0].shape + $form) | ours | least_resident_ms));
  def over_tcc($bits): gains("xengine"; .["label"] == "best TCC"; {$bits, layout: "time,channel,input"}) | span;
  def over_cub($workload): rows($workload; {size: 268435456})
    | (map(select(.variant == "cub")) | least_resident_ms) / (ours | least_resident_ms) | "\(fixed(1))x";
  def stream: max_by(.rate) | "\(.rate / 1e6 | round) M spectra/s, or \(.input_bytes / .median_ms / 1e6 | round) GB/s";
  def link_rates: rows("xengine"; {}) | map(select(.input_bytes > 8e6).ceilings.link_gbs | numbers | round);
  def best_rate($unit): map(.rate) | max / $unit | three_digits;

  (["Job", "Speed"] | heading),
  (["[Correlating 16 to 1,024 inputs](results/PERFORMANCE.md#large-arrays-against-other-correlators), resident, in xGPU's input layout",
    "\(over_tcc(4)) the Tensor-Core Correlator's best at 4 bits, and \(over_tcc(8)) at 8"],
   ["[Correlating 3 inputs through the library](docs/library.md#speed), from pinned host memory",
    (rows("xengine"; {}) | map(select(.variant == "library-queue" and .params.pinned == 1 and .params.hybrid == 0)) | stream)],
   ["[The same from raw voltages](docs/fengine.md#results), which the FPGA did at 45 M spectra/s", (rows("instrument"; {}) | stream)],
   ["[Channelising](docs/fengine.md#results), resident", "\(gains("fengine"; true; {}) | span) the fastest other channeliser that we timed"],
   ["[Scan, compaction and sort](docs/primitives.md) of 2^28 integers, resident, tuned",
    "\(over_cub("scan")), \(over_cub("compact")) and \(over_cub("sort")) CUB"],
   ["[A distance histogram](docs/sdh.md#results) of 512,000 points",
    "\(rows("sdh"; {size: 512000}) | best_rate(1e12)) T pairs/s, with the counts of double precision"],
   ["[A hologram](docs/holo.md#results)",
    (rows("holo"; {targets: 262144}) | "\(map(select(.shape.fast != 1)) | best_rate(1e9)) G pairs/s to 10^-8; tuned, \(best_rate(1e9)) G to 10^-5")],
   ["[A filter of 241 taps](docs/dsp-study.md), resident",
    "\(rows("fft_filter"; {taps: 241}) | map(select(.resident_ms) | resident_rate) | max / 1e9 | three_digits) G samples/s"]
   | row),
  "", "Bare copies over this host's link to the card gave from \(link_rates | "\(min) to \(max)") GB/s while these were measured."
