# The best point so far against the number of evaluations.
set title heading
set xlabel "Evaluations"
set ylabel quantity
set xrange [0:*]
set offsets 0, 0, 1e-9, 1e-9
set grid xtics
set key outside right top
plot for [c = 0:int(curve_count) - 1] $curves index c using 1:2 with steps lt c + 1 lw 2 title columnheader(1)
