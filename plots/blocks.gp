# Each step's resident rate against its first parameter, at one length.
stats $curves using 2 nooutput
scale = scale_of(STATS_max)
set title workload." on ".device."\n".shape." ".length_name."=".length
set xlabel parameter
set ylabel "Throughput, resident (".rate_unit(scale).")"
set logscale x 2
if (STATS_max > 10 * STATS_min) { set logscale y } else { set yrange [0:*] }
set grid xtics
set key outside right top invert
plot for [c = 0:int(curve_count) - 1] $curves index c using 1:($2 / scale) \
     with linespoints lt c + 1 lw 1.5 ps 0.6 dt 1 + c / 8 title columnheader(1)
