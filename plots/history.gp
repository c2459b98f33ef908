# Each step's pipeline rate, with the yardstick and the link. A line far above the bars would flatten them, so it
# is only named.
scale = scale_of(top_rate)
max(a, b) = a > b ? a : b
is_drawn(rate) = rate > 0 && rate <= 2.5 * top_rate
height(rate) = is_drawn(rate) ? rate : 0
set title workload." on ".device."\n".shape
set ylabel "Throughput, ".timing." (".rate_unit(scale).")"
set xlabel "Optimisation step"
if (|$bars| * longest_name > 64) { set xtics rotate by 45 right }
set xrange [-0.7:|$bars| - 0.3]
set yrange [0:1.22 * max(top_rate, max(height(link_rate), height(yardstick_rate))) / scale]
set key top left
set style fill solid 1.0 noborder
set boxwidth 0.7
set style textbox opaque noborder margins 0.3,0.3
line(rate) = is_drawn(rate) ? rate / scale : NaN
caption(name, rate) = rate > 0 ? name.": ".digits(rate / scale).(is_drawn(rate) ? "" : ", off the scale") : ""
plot $bars using 0:($2 / scale):($3 == 2 ? 0x56B4E9 : $3 == 1 ? 0x999999 : 0x0072B2):xtic(1) with boxes lc rgb variable notitle, \
     NaN with boxes lt 5 title implied, \
     line(link_rate) with lines lt 3 lw 1.6 dt 2 title caption("Link, a bare copy of the input", link_rate), \
     line(yardstick_rate) with lines lt 6 lw 1.6 dt 4 title caption(yardstick_name, yardstick_rate), \
     $bars using 0:($2 / scale):(digits($2 / scale)) with labels offset 0,0.7 boxed notitle
