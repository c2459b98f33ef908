# A Monte Carlo estimate's error after each round.
set title heading
set xlabel "Time (ms)"
set ylabel "Relative error (root mean square)"
set logscale xy
set grid xtics mxtics mytics lc rgb "#DDDDDD" dt 1 lw 0.6, lc rgb "#EEEEEE" dt 1 lw 0.4
set key top right
plot $rounds using 1:2 with linespoints lt 1 lw 1.5 ps 0.6 title "measured against the reference", \
     $rounds using 1:3 with lines lt 2 lw 1.5 dt 2 title "estimated from the rounds"
