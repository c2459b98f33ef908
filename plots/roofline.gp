# Resident arithmetic against arithmetic intensity, under the measured ceilings.
set title workload." on ".device."\nresident, all stages"
set xlabel "Needed ".type." operations for each byte of input and output"
set ylabel "Needed ".type." operations (".rate_unit.")"
stats $curves using 1 nooutput
set logscale xy
set grid xtics
set samples 400
ridge = 1000 * peak / memory_gbs
set xrange [(STATS_min < ridge ? STATS_min : ridge) / 4 : (STATS_max > ridge ? STATS_max : ridge) * 4]
set yrange [*:2 * peak]
set key top left
roof(x) = x * memory_gbs / 1000 < peak ? x * memory_gbs / 1000 : peak
plot roof(x) with lines lc rgb "#444444" lw 1.6 title sprintf("Ceiling: %.0f GB/s, %.4g %s", memory_gbs, peak, rate_unit), \
     for [c = 0:int(curve_count) - 1] $curves index c using 1:2 with points lt c + 1 ps 0.7 title columnheader(1)
