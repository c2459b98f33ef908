# The fastest step's speed as a multiple of the best peer's.
set title workload." on ".device."\nresident, every stage counted"
set xlabel dimensions
set ylabel "Speed, relative to ".peer
set xtics rotate by 40 right
set lmargin 13
set xrange [-0.6:|$bars| - 1.4]
set yrange [0:*]
set key top right autotitle columnheader
set offsets 0, 0, graph 0.8, 0 # room for the key
set style data histograms
set style histogram clustered gap 1
set style fill solid 1.0 noborder
plot for [v = 1:int(bar_count)] $bars using v + 1:xtic(1) lt v title columnheader(v + 1), \
     1 with lines lt 6 lw 1.6 dt 2 title peer." (timed outside this harness)"
