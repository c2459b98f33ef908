# The correlate command. tests/unit/test_vdif.c tests the reader.
load ../common

# frame THREAD WORD_3_HIGH_BYTE PAYLOAD_BYTE: 8 spectra of 1 channel; 8c is complex 4-bit.
frame() {
    printf "\x01\0\0\x40\0\0\0\0\x03\0\0\0\0\0\x0$1\x$2"
    for _ in $(seq 8); do printf "\x$3"; done
}

values() {
    tail -c +129 "$1" | od -An -td8 -v | xargs
}

@test "two threads give the closed-form visibilities on every kind of device" {
    { frame 0 8c cb && frame 1 8c 89; } >in.vdif # 3+4i and 1
    for device in auto opencl:0 cpu; do
        exits 0 harness correlate in.vdif -o out.npy --device $device
        grep '^using ' err
        head -c 128 out.npy | grep -aF "'descr': '<i8', 'fortran_order': False, 'shape': (1, 3, 2)"
        [ "$(values out.npy)" = '200 0 24 32 8 0' ]
    done
}

@test "what cannot be correlated is refused, and an earlier output survives" {
    echo precious >out.npy
    frame 0 0c 00 >real.vdif
    refuses 2 'real-valued' harness correlate real.vdif -o out.npy
    frame 0 84 00 >two.vdif
    refuses 2 '2-bit' harness correlate two.vdif -o out.npy
    : >empty.vdif
    refuses 2 'empty.vdif' harness correlate empty.vdif -o out.npy
    head -c 4096 /dev/zero >zeros.vdif
    refuses 2 'zeros.vdif' harness correlate zeros.vdif -o out.npy
    frame 0 8c 00 >good.vdif
    refuses 2 '3 antennas' harness correlate good.vdif -o out.npy --variant v0.4
    refuses 2 'cannot write' harness correlate good.vdif -o nowhere/out.npy
    refuses 2 '-o' harness correlate good.vdif
    [ "$(cat out.npy*)" = precious ]
}
