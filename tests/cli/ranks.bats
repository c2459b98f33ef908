# correlate under mpirun.
load ../common
load ../recordings

@test "1, 2 and 3 ranks write what one process writes" {
    simulate wide.vdif --antennas 3 --channels 16 --spectra 20000
    simulate narrow.vdif --antennas 2 --channels 1 --spectra 40000 --frame-spectra 1000
    truncate -s -100 wide.vdif narrow.vdif
    for case in 1,wide,npy 2,wide,npy 3,wide,uvh5 2,narrow,uvh5 3,narrow,npy; do
        IFS=, read -r ranks name type <<<"$case"
        exits 0 harness correlate "$name.vdif" -o "one.$type" --integrate 7000 --device cpu
        exits 0 launch -n "$ranks" "$FAST" correlate "$name.vdif" -o "many.$type" --integrate 7000 --device cpu --json
        cmp "one.$type" "many.$type"
        [ "$type" = uvh5 ] || cmp one.valid.npy many.valid.npy
        holds "map(select(.kind == \"rank\")) | map(.rank) == [range($ranks)] and all(.channels * .spectra > 0)"
        holds '(.[:-1] | map(.channels * .spectra) | add) == (.[-1].shape | .channels * .spectra)'
    done
}

@test "a failed rank fails the job, and leaves no output" {
    simulate a.vdif --spectra 20000
    simulate short.vdif --spectra 10000
    job=("$FAST" correlate -o result.npy --integrate 1000 --device cpu)
    exits 3 launch -n 2 "${job[@]}" a.vdif : -n 1 "${job[@]}" a.vdif --device cuda:99
    grep 'rank 2: there is no device' err
    exits 2 launch -n 1 "${job[@]}" a.vdif : -n 1 "${job[@]}" short.vdif
    grep 'rank 1 read another recording' err
    exits 2 launch -n 2 "${job[@]}" -
    grep 'cannot be a pipe' err
    [ "$(echo result*)" = 'result*' ]
}
