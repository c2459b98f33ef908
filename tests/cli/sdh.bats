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

@test "extended XYZ gives the box, frames add up, and g(r) is their mean" {
    frame() {
        printf '2\n%s\nAr 0.5 0.5 0.5\nAr 9.5 9.5 %s\n' "$@"
    }
    counts() {
        exits 0 harness sdh 1 --json --device cpu --points - "${@:2}"
        holds ".[0] | .reference == .counts and [.counts | to_entries[] | select(.value > 0) | [.key, .value]] == $1"
    }
    cube='Lattice="10 0 0 0 10 0 0 0 10"'
    frame "$cube" 9.5 | counts '[[1, 1]]'
    frame "$cube" 9.5 | counts '[[15, 1]]' --box none
    frame "$cube" 9.5 | counts '[[5, 1]]' --box 12
    frame "$cube pbc=\"F F F\"" 9.5 | counts '[[15, 1]]'
    frame "pbc=\"T T F\" $cube" -29.5 | counts '[[30, 1]]'
    { frame "$cube" 9.5 && frame "${cube//10/12}" 9.5 && printf '3\n%s\nH 0 0 0\nH 0 0 1\nH 0 0 3\n' "$cube"; } >frames.xyz
    counts '[[1, 2], [2, 1], [3, 1], [5, 1]]' --rdf <frames.xyz
    holds '.[0] | .frames == 3 and (.rdf | length) == 5 and (.rdf[1] * 4 / 3 * 3.14159265359 * 7 * (4 / 1000 + 1 / 1728) - 2 | fabs) < 1e-9'
    frame "pbc=\"T T F\" $cube" 1 | refuses 2 'g(r) needs three dimensions' harness sdh 1 --points - --rdf
    { frame "$cube" 1 && frame '' 1; } | refuses 2 'only one of frames 1 and 2' harness sdh 1 --points -
}

@test "a table's totals and missing third coordinate are named, and --columns settles a doubt" {
    printf '%s\n' id,x,y 1,0,0 2,3,4 3,0,1 Total,3,5 >flat.csv
    exits 0 harness sdh 1 --points flat.csv --json --device cpu
    holds '.[0].counts == [0, 1, 0, 0, 1, 1]'
    grep 'warning: flat.csv: no heading is z' err
    grep 'warning: flat.csv: line 5 (Total)' err
    printf '%s\n' '7 0 0 0' '9 0 3 4' >four.txt
    refuses 2 'four.txt: line 1: it has 4 numbers' harness sdh 1 --points four.txt
    exits 0 harness sdh 1 --points four.txt --columns 2,3,4 --json --device cpu
    holds '.[0].counts == [0, 0, 0, 0, 0, 1]'
}

@test "other molecular formats are named by their content, with the line that converts them" {
    printf '%s\n' 'two atoms' '    1' '    1AR      AR    1   0.000   0.000   0.500' '   2.0   2.0   2.0' >atoms
    refuses 2 'a GROMACS .gro file; convert it with: ase convert -i gromacs -o extxyz atoms points.xyz' harness sdh 1 --points atoms
    echo 'ATOM      1  O   HOH A   1       0.000   0.000   5.000  1.00  0.00           O' >'my; atoms'
    refuses 2 'a PDB file; convert it with: ase convert -i proteindatabank -o extxyz FILE' harness sdh 1 --points 'my; atoms'
    printf '%s\n' 'ITEM: TIMESTEP' 0 >atoms
    refuses 2 'a LAMMPS dump' harness sdh 1 --points atoms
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

@test "sdh and holo have shares of the floating-point ceilings" {
    for case in 'sdh fp32 9' 'holo fp64 18'; do
        read -r workload type each <<<"$case"
        exits 0 "$FAST" --workload "$workload" --variant cpu --samples 3 --json
        holds ".[0] | .operations == $each * .items and .bound == \"arithmetic\" and
            (.operations / .ceilings.${type}_tflops / 1e9 / .median_ms / .share - 1 | fabs) < 1e-4"
    done
}
