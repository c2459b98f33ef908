# Resident arithmetic against arithmetic intensity, under the measured ceilings.
set title workload." on ".device."\nresident, all stages"
set xlabel "Needed int8 operations for each byte of input and output"
set ylabel "Needed int8 operations (TOPS)"
set logscale xy
set grid xtics
set samples 400
set yrange [*:2 * int8_tops]
set key top left
roof(x) = x * memory_gbs / 1000 < int8_tops ? x * memory_gbs / 1000 : int8_tops
plot roof(x) with lines lc rgb "#444444" lw 1.6 title sprintf("Ceiling: %.0f GB/s, %.0f TOPS", memory_gbs, int8_tops), \
     for [c = 0:int(curve_count) - 1] $curves index c using 1:2 with points lt c + 1 ps 0.7 title columnheader(1)
