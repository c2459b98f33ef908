# The strategies' convergence on two sets of recorded spaces. scripts/tables/convergence.jq gives the data.
set xlabel "Evaluations"
set ylabel "Best time of the space / best time found"
set xrange [0:206]
set yrange [0.6:1.01]
set xtics 50
set format y "%.2f"
set grid xtics
names = "model genetic local random"
curves(data) = sprintf("for [c = 1:4] %s using 1:c + 1 with lines lt c lw (c == 1 ? 3 : 1.5) title word(names, c), ", data) . \
    sprintf("%s using 1:6 with points lt 7 pt 5 ps 0.8 title \"Kernel Tuner's best\"", data)

set multiplot layout 1,2 margins 0.1, 0.98, 0.13, 0.9 spacing 0.03
unset key
set title sprintf("%d design spaces", design_count)
eval "plot " . curves("$design")
set key bottom right
unset ylabel
set format y ""
set title sprintf("%d other spaces", other_count)
eval "plot " . curves("$other")
unset multiplot
