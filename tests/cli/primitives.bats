# The commands scan, compact and sort.
load ../common

# pack VALUE...: raw little-endian int32
pack() {
    for value in "$@"; do
        printf '%b' "$(printf '\\x%02x' $((value & 255)) $((value >> 8 & 255)) $((value >> 16 & 255)) $((value >> 24 & 255)))"
    done
}

@test "each command writes its answer" {
    pack 3 0 2147483647 -2147483648 0 -1 >in.bin
    exits 0 harness scan in.bin -o scan.bin
    pack 0 3 3 -2147483646 2 2 | cmp - scan.bin
    exits 0 harness sort in.bin -o "sorted values.bin"
    pack -2147483648 -1 0 0 3 2147483647 | cmp - "sorted values.bin"
    grep '^using ' err
    exits 0 harness compact in.bin -o compact.bin --json
    pack 3 2147483647 -2147483648 -1 | cmp - compact.bin
    holds '.[0] | .kind == "job" and .workload == "compact" and .shape.size == 6 and .count == 4'
}

@test "an empty file and a file of zeros give empty outputs" {
    : >empty.bin
    for command in scan compact sort; do
        exits 0 harness "$command" empty.bin -o "$command.bin"
        cmp empty.bin "$command.bin"
    done
    pack 0 0 0 >zeros.bin
    exits 0 harness compact zeros.bin -o none.bin
    cmp empty.bin none.bin
}

@test "a long pipe is sorted as sort(1) does it" {
    seq 50000 | head -c 200000 >in.bin
    # shellcheck disable=SC2002 # it must be a pipe
    cat in.bin | harness sort - -o - | od -An -v -td4 -w4 >got
    od -An -v -td4 -w4 in.bin | sort -n | cmp - got
}

@test "bad files are refused, and the old output stays" {
    echo old >out.bin
    printf 12345 >odd.bin
    pack 1 >in.bin
    truncate -s 1T huge.bin
    for command in scan compact sort; do
        refuses 2 '5 bytes, which is not a multiple of 4' harness "$command" odd.bin -o out.bin
    done
    refuses 2 'not a multiple of 4' harness sort - -o out.bin < <(printf 123)
    refuses 2 'too large' harness sort huge.bin -o out.bin
    refuses 2 'cannot read' harness scan absent.bin -o out.bin
    refuses 2 'is a directory' harness scan . -o out.bin
    refuses 2 'name the output' harness scan in.bin
    refuses 2 'the input itself' harness scan in.bin -o ./in.bin
    refuses 2 'cannot write' harness scan in.bin -o absent/out.bin
    refuses 2 'use one of v0.1' harness scan in.bin -o out.bin --variant v9
    refuses 2 'cannot run this' harness scan in.bin -o out.bin --variant cub --device cpu
    [ "$(echo out.bin*) $(cat out.bin)" = "out.bin old" ]
}

@test "a full disk is a system failure" {
    pack 1 2 >in.bin
    exits 3 harness sort in.bin -o /dev/full
    exits 3 sh -c '"$0" sort in.bin -o - >/dev/full' "$CHECKED"
}

@test "a job takes the fastest variant in the log" {
    exits 0 harness --workload compact --variant v0.1 --size 0,1000 --sample-seconds 0.001
    pack 0 9 >in.bin
    exits 0 harness compact in.bin -o out.bin
    grep '^using v0.1 .*fastest in the log' err
    pack 9 | cmp - out.bin
}

@test "the memory ceiling of a compaction counts only the values that are kept" {
    exits 0 "$FAST" --workload compact --variant reference --size 1000000 --sample-seconds 0.001 --json
    holds '.[0] | (.share * .median_ms * .ceilings.memory_gbs) as $megabytes | $megabytes > 6.9 and $megabytes < 7.1'
}

# npy TYPE SHAPE: a header as numpy.save writes it
npy() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '$1', 'fortran_order': False, 'shape': ($2), }"
}

@test "a .npy gives a .npy, unless the output's ending says otherwise" {
    { npy '<i4' 4, && pack 3 -1 0 2; } >in.npy
    exits 0 harness sort in.npy -o out.npy
    { npy '<i4' 4, && pack -1 0 2 3; } | cmp - out.npy
    harness sort - -o - < <(cat in.npy) | cmp - out.npy
    exits 0 harness compact in.npy -o kept
    { npy '<i4' 3, && pack 3 -1 2; } | cmp - kept
    exits 0 harness scan in.npy -o sums.bin
    pack 0 3 2 2 | cmp - sums.bin
    exits 0 harness sort sums.bin -o sums.npy
    { npy '<i4' 4, && pack 0 2 2 3; } | cmp - sums.npy
    { npy '>u4' '2, 1' && pack 0x80 0x01000000; } >column.bin
    exits 0 harness sort column.bin -o column.npy
    { npy '<u4' 2, && pack 1 0x80000000; } | cmp - column.npy
}

@test "sort orders uint32 and float32 as NumPy does, with every NaN last" {
    pack 7 2147483653 1 >in.bin
    exits 0 harness sort in.bin --type uint32 -o out.bin
    pack 1 7 2147483653 | cmp - out.bin
    # -inf, -2, -1, the least negative, -0, 0, 1.5, inf, and NaNs without and with a sign
    ascending=(0xff800000 0xc0000000 0xbf800000 0x80000001 0x80000000 0 0x3fc00000 0x7f800000 0x7fc00000 0xffffffff 0xff800001)
    for i in 9 3 7 0 10 5 1 8 4 6 2; do pack "${ascending[i]}"; done >in.f32
    exits 0 harness sort in.f32 -o out.bin
    pack "${ascending[@]}" | cmp - out.bin
}

@test "a file that says it is something else is refused by name" {
    { npy '<i8' 1, && pack 1 0; } >wide.npy
    { npy '<f4' '2, 2' && pack 1 2 3 4; } >square.npy
    { npy '<i4' 3, && pack 1 2; } >short.npy
    pack 1 2 | tee in.bin in.f64 | gzip >packed.bin
    seq 4 | tee text.bin >text.csv
    refuses 2 'its values are int64' harness sort wide.npy -o out
    refuses 2 'its values are int64' harness sort in.bin --type int64 -o out
    refuses 2 'its values are float64' harness sort in.f64 -o out
    refuses 2 'its values are float32; convert them to int32 or uint32' harness scan square.npy -o out
    refuses 2 'it has 2 axes' harness sort square.npy -o out
    refuses 2 'its header says float32, and --type says int32' harness sort square.npy --type int32 -o out
    refuses 2 'promises 12 bytes' harness sort short.npy -o out
    refuses 2 'compressed with gzip' harness compact packed.bin -o out
    refuses 2 'it is text' harness sort text.csv -o out
    exits 0 harness sort text.bin -o out.bin
    grep 'looks like numbers in text' err
}
