# Each step's best rate against length.
stats $curves using 1 name "LENGTH" nooutput
stats $curves using 2 name "RATE" nooutput
scale = scale_of(top_rate)
set title workload." on ".device."\n".shape
set xlabel "Length (".length_name.")"
set ylabel "Throughput, ".timing." (".rate_unit(scale).")"
if (LENGTH_max >= 100 * LENGTH_min) { set logscale x; set format x "%.0s%c" } else { set logscale x 2; set format x "%.0f" }
if (timing eq "resident" && RATE_max > 10 * RATE_min) { set logscale y } else { set yrange [0:*] }
set grid xtics
set key outside right top invert
plot for [c = 0:int(curve_count) - 1] $curves index c using 1:($2 / scale) \
     with linespoints lt c + 1 lw 1.5 ps 0.6 dt 1 + c / 8 title columnheader(1)
