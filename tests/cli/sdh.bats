# The command sdh.
load ../common
load ../pairs

@test "sdh prints the classic three histograms, also as SDH" {
    ln -s "$FAST" SDH
    exits 0 ./SDH 10000 500.0 --device cpu
    [ "$(grep -cxF '00:            2076 |           14212 |           37870 |           70863 |          113190 | ' out)" -eq 2 ]
    [ "$(grep T: out | xargs)" = "T:49995000 T:49995000 T:0" ]
    [ "$(wc -l <out)" -eq 54 ]
    need_data workloads/sdh
    golden=$DATA/workloads/sdh/10000_500.txt
    cat "$golden" "$golden" | cmp - <(head -n 36 out)
    exits 0 "$FAST" sdh 10000 500 --no-reference --device cpu
    cmp out "$golden"
}

@test "given points get buckets up to their largest distance, with and without periods" {
    printf 'x;y;z\r\n0;0;0\r\n3,0;0;0\r\n3;4;0\r\n' >points.csv
    exits 0 harness sdh 3 1 --points points.csv --json --device cpu
    holds '.[0] | .kind == "histogram" and .counts == [0, 0, 0, 1, 1, 1] and .reference == .counts'
    exits 0 harness sdh 1 --points points.csv --box 4,5,5 --json --device cpu
    holds '.[0].counts == [0, 3, 0, 0, 0]'
    exits 0 harness sdh 1 500 --json --device cpu
    holds '.[0].counts | length == 80 and add == 0'
}

@test "g(r) of a periodic lattice has its six neighbours, and is drawn" {
    printf '%s\n' {0..5}' '{0..5}' '{0..5} >lattice.txt
    exits 0 harness sdh 0.25 --points lattice.txt --box 6 --rdf --plot rdf.svg --device cpu
    [ "$(grep -vc '^#' out)" -eq 12 ]
    awk '$1 == 1.125 { shell = 4 / 3 * 3.14159265 * (1.25 ^ 3 - 1); found = $3 == 216 * 3 && ($2 * shell * 215 / 216 - 6) ^ 2 < 1e-10 }
         END { exit !found }' out
    grep -qF 'g(r)' rdf.svg
}

@test "sdh refuses bad counts, widths and files" {
    for count in 0 1.5 ten 9999999999; do
        refuses 2 "the count of points is \"$count\"" harness sdh "$count" 500
    done
    for width in 0 nan inf 5x; do
        refuses 2 "the bucket width is \"$width\"" harness sdh 10 "$width"
    done
    refuses 2 -5 harness sdh -5 500
    refuses 2 'an argument is missing' harness sdh 10
    refuses 2 'give a larger one' harness sdh 10 1e-9
    refuses 2 '--box is "1,2"' harness sdh 10 1 --box 1,2
    refuses 2 'absent.xyz: No such file' harness sdh 1 --points absent.xyz
    printf '0 0 0\n1 nan 0\n' >bad.txt
    refuses 2 'bad.txt: point 2 has y = NaN' harness sdh 1 --points bad.txt --plot plot.svg
    printf '0 0 0\n1 1 0\n' >flat.txt
    refuses 2 'flat.txt holds 2 points, not 3' harness sdh 3 1 --points flat.txt
    refuses 2 'g(r) needs' harness sdh 1 --points flat.txt --rdf
    exits 2 harness sdh 10 500 --plot absent/plot.svg --device cpu
    [ ! -s out ]
    [ ! -e plot.svg ]
}

@test "ranks share a histogram, and print it once" {
    command -v mpirun >/dev/null || skip "there is no mpirun"
    "$FAST" sdh 3001 700 --device cpu >alone
    exits 0 on_ranks 3 "$FAST" sdh 3001 700 --device cpu
    cmp out alone
}
