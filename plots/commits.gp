# One variant's best pipeline time at each commit, with its 95% interval.
set title subject."\n".shape
set xlabel "Commit, in the order first measured"
set ylabel "Time, host to host (ms)"
set xrange [-0.5:|$commits| - 0.5]
set yrange [0:*]
set offsets 0, 0, graph 0.08, 0
if (|$commits| > 6) { set xtics rotate by 45 right }
unset key
plot $commits using 0:2:3:4:xtic(1) with yerrorlines lt 1 lw 1.5 ps 0.6
