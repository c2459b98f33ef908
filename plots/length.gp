# Each step's best rate against length.
scale = scale_of(top_rate)
set title workload." on ".device."\n".shape
set xlabel "Length (".length_name.")"
set ylabel "Throughput, ".timing." (".rate_unit(scale).")"
set logscale x
set format x "%.0s%c"
if (timing eq "resident") { set logscale y } else { set yrange [0:*] }
set grid xtics
set key outside right top invert
plot for [c = 0:int(curve_count) - 1] $curves index c using 1:($2 / scale) \
     with linespoints lt c + 1 lw 1.5 ps 0.6 dt 1 + c / 8 title columnheader(1)
