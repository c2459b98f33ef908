# The four forms of a filter against its length.
set title "Filters on ".device.", buffers of ".buffer." complex samples\nHost: ".host
set xlabel "Real taps"
set ylabel "Throughput (samples/s)"
set logscale xy
set format y "%.0s%c"
set grid xtics
set key bottom left
set rmargin 5
plot $forms using 1:2 with linespoints lt 1 lw 1.5 ps 0.6 title "device FIR, with transfers", \
     $forms using 1:3 with linespoints lt 2 lw 1.5 ps 0.6 title "device FFT, with transfers", \
     $forms using 1:4 with linespoints lt 1 lw 1.5 ps 0.6 pt 6 dt 2 title "host FIR, VOLK on one thread", \
     $forms using 1:5 with linespoints lt 2 lw 1.5 ps 0.6 pt 4 dt 2 title "host FFT, FFTW on one thread"
