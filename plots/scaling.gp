# Each variant's resident share of the binding ceiling, as the problem grows.
set title workload." on ".device."\n".shape.", resident, all stages"
set xlabel dimension
set ylabel "Share of the binding ceiling (%)"
set logscale x 2
set yrange [0:100]
set grid xtics
set key outside right top invert
plot for [c = 0:int(curve_count) - 1] $curves index c using 1:2 with linespoints lt c + 1 lw 1.5 ps 0.6 title columnheader(1)
