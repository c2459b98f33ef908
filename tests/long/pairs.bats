# The histogram and the projector on large inputs and with every parameter, on the best device.
load ../common
load ../pairs

compare() {
    exits 0 "$FAST" compare --timeout 1800 --json --workload "$@"
    holds 'any(.status == "ok") and all(.status == "ok" or .status == "unsupported")'
}

@test "100,000 points give the golden histogram" {
    need_data workloads/sdh
    exits 0 "$FAST" sdh 100000 500 --no-reference --json
    counts_equal "$DATA/workloads/sdh/100000_500.counts"
}

@test "a bucket counts past 2^32 in every step of the histogram" {
    compare sdh --size 100000 --pattern clump
    compare sdh v0.4 v0.5 --size 140000 --pattern clump --set copies=1 --set blocks_per_unit=1
}

@test "every parameter of the histogram is exact, as is each number of buckets where the screen changes" {
    for parameter in block_size copies points_per_thread blocks_per_unit; do
        compare sdh v0.4 v0.5 --set "$parameter=all" --size 9001 --pattern shells
    done
    compare sdh v0.5 cpu --size 5003 --buckets 1,2,127,128,4095,65535,65536,1000000 --periodic 0,1
}

@test "every parameter of the projector is right" {
    for parameter in block_size targets_per_thread; do
        compare holo v0.6 v0.7 v0.8 --set "$parameter=all" --sources 2003 --targets 4099 --fast 0,1
    done
    compare holo v0.8 --set float_root=all
    compare holo v0.3 v0.4 --set lanes=all --set block_size=32,512 --sources 2003 --targets 4099 --pattern cloud
}

@test "a 1920 x 1080 projector works, with every algorithm" {
    for choice in --variant=auto --algorithm={1,2,3}; do
        exits 0 "$FAST" holo -x 5 -y 2073600 -a 16:9 -z 64 --json "$choice"
        holds 'map([.sources, .targets]) == [[5, 2073600], [2073600, 64]] and all(.relative_error < 1e-8)'
    done
    [ "$(od -An -v -w24 -tf8 v0.dat | awk '{ print $1 }' | uniq | wc -l)" -eq 1920 ]
}

@test "long runs show their progress on a terminal" {
    command -v script >/dev/null || skip "there is no script"
    for arguments in "sdh 60000 500 --no-reference" "holo -x 8192 -y 262144"; do
        OMP_NUM_THREADS=1 script -qec "'$FAST' $arguments --device cpu" /dev/null | grep -a '/100, .* left'
    done
}

@test "a large histogram's answer is cached for its own input, and a damaged one is made again" {
    export XDG_CACHE_HOME=$PWD/cache
    check=(compare sdh cpu --size 45000 --pattern classic)
    "${check[@]}"
    entry=$(echo cache/harness/*.counts)
    cp "$entry" sound
    printf x | dd of="$entry" bs=1 seek=7 conv=notrunc
    "${check[@]}"
    cmp "$entry" sound
    "${check[@]}" --seed 2
    [ "$(find cache -name '*.counts' | wc -l)" -eq 2 ]
}
