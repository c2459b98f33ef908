# Each step's resident rate against its first parameter, at one length.
set title workload." on ".device."\n".shape." ".length_name."=".length
set xlabel parameter
set ylabel "Throughput, resident (".rate_unit(1e6).")"
set logscale x 2
set logscale y
set grid xtics
set key outside right top invert
plot for [c = 0:int(curve_count) - 1] $curves index c using 1:($2 / 1e6) \
     with linespoints lt c + 1 lw 1.5 ps 0.6 dt 1 + c / 8 title columnheader(1)
