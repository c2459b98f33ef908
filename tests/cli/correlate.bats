# The correlate, info and simulate commands. The unit tests hold the readers to each rule.
load ../common
load ../recordings

# frame THREAD WORD_3_HIGH_BYTE PAYLOAD_BYTE: 8 spectra of 1 channel; 8c is complex 4-bit.
frame() {
    printf "\x01\0\0\x40\0\0\0\0\x03\0\0\0\0\0\x0$1\x$2"
    for _ in $(seq 8); do printf "\x$3"; done
}

@test "two threads give the closed-form visibilities on every kind of device" {
    { frame 0 8c cb && frame 1 8c 89; } >in.vdif # 3+4i and 1
    for device in auto opencl:0 cpu; do
        exits 0 harness correlate in.vdif -o out.npy --device $device
        grep '^using ' err
        has_shape out.npy '(1, 3, 2)'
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
    printf '\x89HDF\r\n\x1a\n' >other.h5
    refuses 2 'HDF5' harness correlate other.h5 -o out.npy
    gzip -k good.vdif
    refuses 2 'gzip' harness correlate good.vdif.gz -o out.npy
    echo 'some notes about the night' >notes.txt
    refuses 2 'not PSRDADA' harness correlate notes.txt -o out.npy
    refuses 2 'missing.vdif' harness correlate good.vdif missing.vdif -o out.npy
    refuses 2 'give --antennas' harness correlate good.vdif -o out.npy --format raw
    refuses 2 'the recording has 0 to 0' harness correlate good.vdif -o out.npy --select-inputs 0-1
    refuses 2 'ascending' harness correlate good.vdif -o out.npy --select-channels x
    refuses 2 'integrate' harness correlate good.vdif -o out.npy --integrate 0
    refuses 2 '--max-result' harness correlate <(head -c 300000 /dev/zero) -o out.npy --format raw --antennas 30000 --channels 10
    refuses 2 'out.npy' harness correlate out.npy --format raw --antennas 1 --channels 1 -o out.npy
    simulate long.dada
    exits 2 harness correlate long.dada <(head -c 100 long.dada) -o out.npy --integrate 100 --device cpu
    grep 'corrupt' err
    [ "$(cat out.*)" = precious ]
}

@test "real recordings equal their goldens" {
    need_data recordings
    for file in sample_arochime.vdif sample_puppi.raw sample.dada lwa_64ant.raw; do
        exits 0 harness correlate "$DATA/recordings/$file" -o out.npy --device cpu
        lacks warning err
        cmp out.npy "$DATA/recordings/${file%.*}.vis.npy"
    done
}

@test "every format equals the reference, from a file and from a pipe" {
    SHAPE=(--antennas 4 --channels 32 --bits 8 --spectra 40000) SUMS=(--integrate 15001)
    for file in a.vdif a.raw a.dada; do
        simulate $file "${SHAPE[@]}"
        equals_reference $file --device cpu
        equals_reference - --device cpu < <(cat $file)
    done
    has_shape got.npy '(3, 32, 10, 2)'
    has_shape got.valid.npy '(3, 10)'
    [ "$(values got.valid.npy | tr ' ' '\n' | uniq | xargs)" = '15001 9998' ]
}

@test "long sums of narrow spectra, which are folded, equal their short integrations" {
    simulate a.vdif --antennas 3 --channels 1 --spectra 70000 --frame-spectra 1000 --pattern full-range
    truncate -s -10 a.vdif
    simulate a.raw --antennas 4 --channels 3 --spectra 20001
    simulate a.dada --antennas 2 --channels 1 --spectra 40003
    for case in a.vdif a.raw a.dada 'a.raw --select-channels 0,2' 'a.dada --select-inputs 1'; do
        exits 0 harness correlate $case -o whole.npy --device cpu
        exits 0 "$FAST" correlate $case -o parts.npy --device cpu --integrate 250
        values parts.npy >out
        holds "[$(values whole.npy | tr ' ' ,)] as \$whole | (\$whole | length) as \$n |
            [range(0; length; \$n) as \$at | .[\$at:\$at + \$n]] | transpose | map(add) == \$whole"
    done
}

@test "a recording that shrinks is a failure, whether it is mapped or read" {
    mkfifo pipe
    for way in --no-mmap ''; do
        truncate -s 64M a.bin
        { head -c 2M /dev/zero && truncate -s 16M a.bin && head -c 62M /dev/zero; } >pipe &
        exits 3 "$FAST" correlate --stack a.bin pipe --format raw --antennas 2 --channels 64 $way -o out.npy --device cpu
        grep shrank err
        [ ! -e out.npy ]
        wait $! || true
    done
}

@test "many short integrations stay in order on many threads" {
    SHAPE=(--antennas 2 --channels 4 --bits 4 --spectra 20000) SUMS=(--integrate 7)
    simulate a.vdif "${SHAPE[@]}"
    OMP_NUM_THREADS=7 equals_reference a.vdif --device cpu
}

@test "files are put in time order, and a missing one is zeros" {
    for part in 0 1 3; do
        simulate $part.raw --antennas 1 --channels 2 --pattern constant --spectra 100 --first-spectrum ${part}00
    done
    exits 0 harness correlate 3.raw 0.raw 1.raw -o out.npy --integrate 80 --select-channels 1 --device cpu --json
    holds '.[0] | .shape.spectra == 400 and .integrations == 5 and .faults.missing_spectra == 100 and .valid_spectra == [300]'
    grep 'missing from every input.*100' err
    [ "$(values out.npy)" = '80 0 80 0 40 0 20 0 80 0' ]
    exits 0 harness correlate 3.raw 0.raw -o out.npy --integrate 100 --device cpu
    [ "$(values out.valid.npy)" = '100 0 0 100' ]
}

@test "a stack is aligned by its time stamps" {
    for type in vdif raw dada; do
        simulate a.$type --antennas 1 --channels 8 --spectra 1000 --first-spectrum 999600
        simulate b.$type --antennas 1 --channels 8 --spectra 1000 --first-spectrum 999200
        simulate both.$type --antennas 1 --channels 8 --spectra 600 --first-spectrum 999600
        exits 0 harness correlate both.$type -o both.npy --select-channels 5 --device cpu
        exits 0 harness correlate --stack a.$type b.$type -o out.npy --select-channels 5 --device cpu
        [ "$(values out.npy | cut -d' ' -f3,4)" = "$(values both.npy)" ]
        [ "$(values out.valid.npy)" = '1000 600 1000' ]
    done
    exits 0 harness correlate a.vdif b.vdif -o out.npy --device cpu
    grep 'give --stack' err
    exits 0 bash -c 'ulimit -Sn 40 && exec "$@"' - "$FAST" info --stack $(yes a.dada | head -n 50)
    grep '^inputs  *50$' out
    refuses 2 'stack only files that agree' harness correlate --stack a.vdif b.raw -o out.npy
}

@test "a wild time stamp costs neither time nor disk" {
    { frame 0 8c cb && frame 0 8c cb | { printf '\xff\xff\xff\x7f' && tail -c +5; }; } >in.vdif
    exits 0 harness correlate in.vdif -o out.npy --device cpu
    [ "$(values out.npy)" = '400 0' ]
    exits 2 harness correlate in.vdif -o timed.npy --integrate 8 --device cpu
    grep 'jumps in the time stamps' err
    [ ! -e timed.npy ]
}

@test "a full disk is an error that leaves nothing" {
    simulate a.vdif --spectra 8000
    for output in out.npy out.uvh5; do
        exits 3 bash -c 'ulimit -f 64 && exec "$@"' - "$FAST" correlate a.vdif -o $output --integrate 100 --device cpu
        grep "cannot write $output: File too large" err
    done
    [ "$(echo out*)" = out ]
}

@test "a killed run leaves nothing" {
    simulate a.vdif --spectra 200000
    mkfifo pipe
    "$FAST" correlate pipe -o killed.uvh5 --integrate 100 --device cpu 3>&- &
    exec 4>pipe
    cat a.vdif >&4
    kill $!
    exits 143 wait $!
    [ "$(echo killed*)" = 'killed*' ]
}

@test "info describes a recording" {
    simulate a.raw --antennas 4 --spectra 500 --first-spectrum 1500000
    exits 0 harness info a.raw --json
    holds '.[0] | .format == "guppi" and .shape == {antennas: 4, channels: 64, spectra: 500, bits: 4} and
        .start == "2025-01-01T00:00:01.500000Z" and .frequency_mhz == 1400 and .polarisations == 2'
    simulate a.vdif --spectra 500 --first-spectrum 1500000
    exits 0 harness info <(head -c -10 a.vdif)
    grep '^start  *2025-01-01T00:00:01.500000Z' out
    grep '^absent_frames  *1$' out
    { printf '\x1f\x8b\x08\x40\x05' && frame 0 8c cb | tail -c +6; } >stamp_like_gzip.vdif
    exits 0 harness info stamp_like_gzip.vdif
    grep '^start_spectrum  *40$' out
}

@test "simulate refuses what a format cannot hold" {
    refuses 2 'power of two' harness simulate -o a.vdif --channels 3
    refuses 2 'multiples of 8' harness simulate -o a.vdif --channels 1 --spectra 7
    refuses 2 '--format' harness simulate -o a.bin
    [ ! -e a.vdif ]
}

@test "--plot draws the spectra and the matrix" {
    simulate a.vdif --pattern correlated --spectra 1000
    exits 0 harness correlate a.vdif -o night.npy --plot --device cpu
    head -c 4 night.png | grep -a PNG
    simulate b.dada --antennas 1 --channels 1 --spectra 5
    exits 0 harness correlate b.dada -o '`touch x`.npy' --plot-to one.svg --device cpu
    [ "$(wc -l <err)" -eq 1 ]
    for text in Amplitude Phase Coherence 'touch x'; do grep -q "$text" one.svg; done
    [ ! -e x ]
}

@test "a short seeded run of the fuzzer finds nothing" {
    [ -x "$BUILD/fuzz/readers" ] || skip "there is no clang to build the fuzzer"
    exits 0 "$ROOT/tests/fuzz/run.sh" "$BUILD" . -seed=1 -runs=4000
    [ "$(grep -c '^Done 4000 runs' err)" -eq 3 ]
}
