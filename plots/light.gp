# The amplitude and the phase of the light in a plane.
if (!is_svg) { set terminal pngcairo size 1100,480 noenhanced font "DejaVu Sans,10" fontscale 1 linewidth 1 }
unset key
unset grid
set border 15
set autoscale fix
set size ratio -1
set xlabel "x (mm)"
set ylabel "y (mm)"
set palette gray
set multiplot layout 1,2 title heading
set title "Amplitude (peak 1)"
set cbrange [0:1]
plot $pixels using 1:2:3 with image
set title "Phase (radians)"
set cbrange [-pi:pi]
plot $pixels using 1:2:4 with image
unset multiplot
