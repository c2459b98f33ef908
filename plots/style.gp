# What every chart shares. The harness sets is_svg, workload, device, unit, length_name and each chart's data.
set encoding utf8
if (is_svg) {
    set terminal svg size 760,460 noenhanced font "DejaVu Sans,12" background "white"
} else {
    set terminal pngcairo size 1520,920 noenhanced font "DejaVu Sans,9" fontscale 2 linewidth 2 pointscale 2
}

# Okabe and Ito's colours, which survive colour blindness and grey printing.
set linetype 1 lc rgb "#0072B2" pt 7
set linetype 2 lc rgb "#E69F00" pt 5
set linetype 3 lc rgb "#009E73" pt 9
set linetype 4 lc rgb "#CC79A7" pt 13
set linetype 5 lc rgb "#56B4E9" pt 11
set linetype 6 lc rgb "#D55E00" pt 6
set linetype 7 lc rgb "#000000" pt 4
set linetype 8 lc rgb "#999999" pt 8
set linetype cycle 8

set border 3 lc rgb "#444444"
set tics nomirror out scale 0.6 textcolor rgb "#000000"
set grid ytics lc rgb "#DDDDDD" dt 1 lw 0.6 back
set key reverse Left samplen 2.5

# A metric of a user's kernel has its own unit.
scale_of(rate) = exists("metric") ? 1.0 : rate >= 1e12 ? 1e12 : rate >= 2e9 ? 1e9 : rate >= 1e6 ? 1e6 : rate >= 1e3 ? 1e3 : 1.0
prefix_of(scale) = scale == 1e12 ? "T " : scale == 1e9 ? "G " : scale == 1e6 ? "M " : scale == 1e3 ? "k " : ""
rate_unit(scale) = exists("metric") ? metric : prefix_of(scale).unit."/s"
digits(value) = sprintf(value >= 100 ? "%.0f" : value >= 10 ? "%.1f" : value >= 1 ? "%.2f" : "%.3f", value)
