# A correlation: amplitude and phase of the first baselines, their lag spectra, and the coherence of every baseline.
stats $curves using 2 nooutput
set multiplot title heading
set lmargin at screen 0.10
set rmargin at screen 0.54
set xrange [first_channel - 0.5:last_channel + 0.5]
if (last_channel - first_channel < 12) { set xtics 1 }
size = last_channel - first_channel < 64 ? 0.5 : 0.15

set tmargin at screen 0.86
set bmargin at screen 0.53
set ylabel "Amplitude (mean)"
set yrange [0:STATS_max > 0 ? 1.05 * STATS_max : 1]
set format x ""
set key at screen 0.32, screen 0.92 center top horizontal maxrows 1 samplen 1 font ",7"
plot for [k = 1:words(names)] $curves index (k - 1) using 1:2 with linespoints lt k ps size title word(names, k)

set tmargin at screen 0.48
set bmargin at screen 0.13
set xlabel "Channel"
set ylabel "Phase (degrees)"
set yrange [-190:190]
set ytics 90
set format x "%.0f"
unset key
plot for [k = 1:words(names)] $curves index (k - 1) using 1:(strcol(4) eq "cross" ? $3 : NaN) with points lt k ps size, \
     0 lc rgb "#999999" lw 0.5

has_lags = words(lag_colours) > 0
if (has_lags) {
    set lmargin at screen 0.66
    set rmargin at screen 0.97
    set tmargin at screen 0.86
    set bmargin at screen 0.62
    set title "Lag spectrum" offset 0,-0.5
    set xlabel "Delay (samples)" offset 0,0.5
    set ylabel "Coherence" offset 1,0
    set autoscale xfix
    set xrange [*:*]
    set yrange [0:*]
    set xtics autofreq font ",7"
    set ytics autofreq font ",7"
    set format x "%g"
    plot for [k = 1:words(lag_colours)] $lags index (k - 1) with lines lt int(word(lag_colours, k))
}

set lmargin at screen (has_lags ? 0.70 : 0.62)
set rmargin at screen 0.88
set tmargin at screen (has_lags ? 0.43 : 0.72)
set bmargin at screen (has_lags ? 0.13 : 0.29)
set title "Coherence of each baseline"
set xlabel "Input"
set ylabel "Input"
set xrange [-0.5:inputs - 0.5]
set yrange [inputs - 0.5:-0.5]
set xtics ceil(inputs / 4)
set ytics ceil(inputs / 4)
set cbrange [0:top_coherence]
set palette defined (0 "#440154", 1 "#3B528B", 2 "#21918C", 3 "#5EC962", 4 "#FDE725")
set border 15
unset grid
set style fill solid 1.0 border # without a border, seams show between the cells
plot $cells using 1:2:(half_side):(half_side):($3 == $3 ? $3 : 0) with boxxyerror lc palette lw 0.3
unset multiplot
