# Each step's pipeline time, by stage.
set title workload." on ".device."\n".shape
set ylabel "Time (ms)"
set xlabel "Optimisation step"
if (bar_count * longest_name > 64) { set xtics rotate by 45 right }
set xrange [-0.7:bar_count - 0.3]
set yrange [0:*]
set offsets 0, 0, graph 0.06, 0
set key outside right top invert autotitle columnheader
set style data histograms
set style histogram rowstacked
set style fill solid 1.0 border rgb "white"
set boxwidth 0.7
plot for [s = 1:int(stage_count)] $bars using s + 2:xtic(1) lt s title columnheader(s + 2), \
     $bars using 0:2:(digits($2)) with labels offset 0,0.7 notitle
