# The command holo.
load ../common
load ../pairs

generate() {
    exits 0 harness holo -x 5 -y 64 -z 49 --device cpu --output "$@"
}

@test "holo meets the goldens" {
    meets_holo_goldens 1e-8 harness holo --device cpu
}

@test "a generated scene, read back, gives the same light" {
    generate scene --json
    holds 'map([.kind, .name, .sources, .targets]) == [["plane", "y0", 5, 64], ["plane", "z0_0", 64, 49]] and all(.relative_error < 1e-8)'
    mkdir again
    cp scene/{x0_amp,x0_phase,u0,v0,w0_0}.dat again
    exits 0 harness holo -f again --device cpu
    [ ! -e again/z0_0_amp.dat ]
    exits 0 harness holo -f again -F --device cpu
    diff -r scene again
}

@test "the projection of one point peaks on that point, and both planes are drawn" {
    exits 0 harness holo -y 1024 -l 0.002 -z 81 -u 0.0003 --images --device cpu
    [ "$(doubles z0_0_amp.dat | awk '$1 == 1 { print NR }')" -eq 41 ]
    for picture in y0.png z0_0.png; do
        [ "$(head -c 4 "$picture" | tail -c 3)" = PNG ]
    done
}

@test "the original's flags place the planes" {
    exits 0 harness holo -y 8 -a 2 -l 4 -z 1 -X 2 -Z 3 -u 1 -U 2 -v 3 -w 5 -W 6 -m 0 -M 1 --device cpu
    [ "$(doubles u1.dat | xargs)" = "2 3 6" ]
    [ "$(doubles v0.dat | head -n 6 | xargs)" = "-1.5 -0.5 0 -1.5 0.5 0" ]
    [ "$(doubles w1_1.dat | xargs)" = "2 3 6.5" ]
    [ "$(find . -name 'z*_amp.dat' | wc -l)" -eq 6 ]
}

@test "a wavelength gives the phases of its closed form" {
    for wavelength in 532nm:532e-9 1.55e-6:1.55e-6 21cm:0.21; do
        exits 0 harness holo -y 9 -l 0.01 --wavelength "${wavelength%:*}" --device cpu
        paste <(doubles v0.dat | xargs -n 3) <(doubles y0_amp.dat) <(doubles y0_phase.dat) | awk -v wavelength="${wavelength#*:}" '
            { d = sqrt($1 ^ 2 + $2 ^ 2 + 0.35 ^ 2); phase = -2 * atan2(0, -1) * d / wavelength }
            ($4 - 0.35 / d) ^ 2 + (cos($5) - cos(phase)) ^ 2 + (sin($5) - sin(phase)) ^ 2 > 1e-16 { print; bad = 1 }
            END { exit bad || NR != 9 }'
    done
    for wavelength in 532 0.532 0 -1nm 5deg red; do
        refuses 2 "--wavelength is \"$wavelength\"" harness holo --wavelength "$wavelength"
    done
}

@test "the projection's points may be in w0.dat, as the original's script writes them" {
    generate scene
    mv scene/w0_0.dat scene/w0.dat
    exits 0 harness holo -f scene -F --output again --device cpu
    cmp scene/z0_0_amp.dat again/z0_0_amp.dat
    head -c 24 scene/w0.dat >scene/w0_0.dat
    exits 0 harness holo -f scene -F --output again --device cpu
    grep 'w0.dat is ignored' err
    [ "$(doubles again/z0_0_amp.dat | xargs)" = 1 ]
}

@test "an estimate keeps to its budget, and its error is drawn" {
    exits 0 harness holo -y 1024 -z 64 -n 0.0005 --samples 256 --plot error.svg --json --device cpu
    holds '(.[0] | has("samples") | not) and (.[1] | .samples == 256 and (.rounds | length) == 16 and .standard_error < 0.1)'
    holds '.[1].rounds[-1] | .measured_error < 3 * .standard_error and .measured_error > .standard_error / 3'
    grep -qF 'Time (ms)' error.svg
}

# spoiled TEXT FILE COMMAND...: with that file made by the command, holo refuses and changes nothing.
spoiled() {
    rm -rf bad before
    cp -r scene bad
    rm bad/y0_amp.dat "bad/$2"
    [ $# -eq 2 ] || "${@:3}" >"bad/$2"
    cp -r bad before
    refuses 2 "$1" harness holo -f bad -F --device cpu
    grep -F "bad/$2" err
    diff -r bad before
}

@test "holo refuses bad files, and writes nothing" {
    generate scene
    spoiled 'No such file' w0_0.dat
    spoiled 'has 4 values, but bad/u0.dat has 5 points' x0_phase.dat head -c 32 scene/x0_phase.dat
    spoiled 'has 25 bytes' v0.dat head -c 25 scene/v0.dat
    spoiled 'it is a .npy array' x0_amp.dat printf '\x93NUMPY%034d' 0
    spoiled 'has 0 bytes' u0.dat true
    spoiled 'point 1 has a NaN' w0_0.dat printf '%016d\377\377\377\377\377\377\377\177' 0
    spoiled 'source 5 of bad/u0.dat is on top of target 1' v0.dat tail -c 24 scene/u0.dat
    spoiled 'is on top of' w0_0.dat cat scene/v0.dat
}

@test "holo refuses bad options" {
    refuses 2 '--projector-points' harness holo -y 0
    refuses 2 'give a positive width' harness holo -l -1
    refuses 2 '--algorithm' harness holo -p 4
    refuses 2 'leave out --object-points' harness holo -f . -x 2
    refuses 2 'or leave out --fast' harness holo -y 4 -w 200 --fast
    refuses 2 'add --samples' harness holo --plot error.svg
    refuses 2 'allow it with --fast' harness holo -y 4 --variant v0.7 --device opencl:0
    [ -z "$(find . -name '*.dat' -o -name '.part*')" ]
}

@test "ranks share the targets, and write the same bytes" {
    command -v mpirun >/dev/null || skip "there is no mpirun"
    scene=(holo -x 3 -y 200 -z 2 --samples 64 --device cpu --output)
    exits 0 "$FAST" "${scene[@]}" alone
    exits 0 on_ranks 3 "$FAST" "${scene[@]}" shared
    diff -r alone shared
}
