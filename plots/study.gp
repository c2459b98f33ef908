# A panel for each block: its rate against the buffer, without and with transfers, and on one host thread.
across = panel_count < 4 ? int(panel_count) : 4
down = (int(panel_count) + across - 1) / across
height = 175 + 165 * down
if (is_svg) {
    set terminal svg size 900,height noenhanced font "DejaVu Sans,12" background "white"
} else {
    set terminal pngcairo size 1800,2 * height noenhanced font "DejaVu Sans,9" fontscale 2 linewidth 2 pointscale 2
}
stats $panels using 1:2 name "FAST" nooutput
stats $panels using 1:(valid(4) && $4 < $3 ? $4 : $3) name "SLOW" nooutput
set logscale xy
set xrange [SLOW_min_x / 1.5:SLOW_max_x * 1.5]
set yrange [10**floor(log10(SLOW_min_y)):10**ceil(log10(exists("FAST_max_y") ? FAST_max_y : SLOW_max_y))]
set xtics 1e4, 100
set ytics 100
unset mxtics
unset mytics
set grid xtics
set label 1 "Blocks on ".device."\nHost: ".host at screen 0.5, 1 - 18.0 / height center
set label 2 "Buffer (samples)" at screen 0.5, 14.0 / height center
set label 3 "Throughput (samples/s)" at screen 0.015, 0.5 center rotate by 90
set key at screen 0.5, 1 - 50.0 / height center top vertical
set multiplot layout down, across margins 0.09, 0.985, 55.0 / height, 1 - 135.0 / height spacing 0.02, 36.0 / height
do for [p = 0:int(panel_count) - 1] {
    stats [*:*][*:*] $panels index p using (name = strcol(5), 1) nooutput
    set title name offset 0, -0.8
    set format x (p + across >= panel_count ? "%.0s%c" : "")
    set format y (p % across == 0 ? "%.0s%c" : "")
    plot $panels index p using 1:2 with linespoints lt 1 lw 1.5 ps 0.5 title "device, resident", \
         $panels index p using 1:3 with linespoints lt 2 lw 1.5 ps 0.5 title "device, with transfers", \
         $panels index p using 1:4 with linespoints lt 7 lw 1.5 ps 0.5 dt 2 title "host, one thread"
    unset label
    unset key
}
unset multiplot
