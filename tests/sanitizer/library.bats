# NVIDIA's compute-sanitizer finds nothing when the kernels run on a caller's memory, which has no guards.
load ../common
load ../library

@test "memcheck is clean on a caller's arrays" {
    need_device cuda:0
    nvcc "$ROOT/tests/sanitizer/exact_arrays.cu" -I "$ROOT/harness/include" -L "$BUILD" -lxengine -o exact_arrays
    while read -ra arguments; do
        exits 0 compute-sanitizer --error-exitcode 9 ./exact_arrays "${arguments[@]}"
    done <<'END'
3 13 509 4
7 3 131 8 layout=channel,input,time
65 3 257 4 layout=time,channel,input
33 3 131 4
40 16 333 4
130 5 131 8 layout=input,channel,time,pol order=xgpu sum_bits=32
END
}
