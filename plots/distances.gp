# A distance histogram, or g(r).
set title sprintf("%s points, buckets %g wide", points, width)
set xlabel "Distance r (in the points' unit)"
set ylabel is_rdf > 0 ? "g(r)" : "Pairs"
set xrange [0:reach]
set yrange [0:*]
set offsets 0, 0, graph 0.05, 0
unset key
if (is_rdf > 0) {
    plot 1 lt 8 dt 2, $buckets using 1:2 with linespoints lt 1 lw 1.5 ps 0.3
} else {
    plot $buckets using 1:2:(width) with boxes lt 1 fill solid 0.6
}
