# One variant's rate, by its first parameter and by length.
scale = scale_of(top_rate)
set title workload." ".variant." on ".device."\n".shape
set xlabel "Length (".length_name.")"
set ylabel parameter
set cblabel "Throughput, ".timing." (".rate_unit(scale).")"
set xrange [-0.5:columns - 0.5]
set yrange [-0.5:rows - 0.5]
set cbrange [0:top_rate / scale]
set palette defined (0 "#440154", 1 "#3B528B", 2 "#21918C", 3 "#5EC962", 4 "#FDE725")
set border 15
set tics scale 0
if (columns > 8) { set xtics rotate by 45 right }
unset grid
unset key
set style fill solid 1.0 noborder
plot $cells using 1:2:(0.5):(0.5):($3 / scale):xtic(4):ytic(5) with boxxyerror lc palette, \
     $cells using 1:2:(valid(3) ? digits($3 / scale) : ""):($3 > 0.55 * top_rate ? 0x000000 : 0xFFFFFF) \
         with labels textcolor rgb variable
