# The files that `harness dsp` reads: samples and taps, in the forms that people have them.
load ../common
load ../dsp

export OMP_NUM_THREADS=1

dsp() {
    harness dsp --device cpu --out - "$@"
}

piped() {
    cat "$1" | dsp "${@:2}" --in -
}

# paused BYTES FILE ARGUMENT...: the pipe is silent for a while after so many bytes.
paused() {
    { head -c "$1" "$2" && sleep 0.3 && tail -c +$(($1 + 1)) "$2"; } | dsp "${@:3}" --in -
}

# The sanitizers start slowly, so they are kept for the tests that parse headers and text.
unchecked() {
    CHECKED=$FAST
}

# sigmf NAME GLOBALS [CAPTURES]
sigmf() {
    echo "{\"global\": {\"core:version\": \"1.0.0\", $2}, \"captures\": [${3:-}], \"annotations\": []}" >"$1.sigmf-meta"
}

@test "integer samples are read by their ending or by --format" {
    unchecked
    printf '\377\177\177\377\0\177\177\0' | tee tone.cu8 tone.CU8 wrong.cs16 >capture.bin
    printf '\100\0\0\300' | tee a.cs8 >a.s8
    printf '\0\100\0\300' | tee a.cs16 >a.s16
    gives '1 1 1 1' dsp complex_to_mag --in tone.cu8
    gives '1 1 1 1' dsp complex_to_mag --in tone.CU8 --buffer 3
    gives '1 1 1 1' dsp complex_to_mag --in wrong.cs16 --format cu8
    gives '1 1 1 1' piped capture.bin complex_to_mag --format cu8
    gives '0.5 0 0 -0.5' dsp copy --in a.cs8
    gives '1 -1' dsp add --in a.cs16,a.s16 --format auto,cs16
    gives '0.5 0' dsp fir_filter values=1,1 --in a.s16
    gives '0.5 0.5' dsp complex_to_mag --in a.s16 --format s16
    refuses 2 'give --format cs16 if they are pairs' dsp complex_to_mag --in a.s16
    refuses 2 'holds complex samples (cs8), and the block takes floats' dsp log10 --in a.cs8
    refuses 2 'unknown format "cs12"' dsp copy --in a.cs8 --format cs12
    refuses 2 'more values than there are signals' dsp copy --in a.cs8 --format cs8,cs8
    printf 'x' >>a.cs16
    refuses 2 'a.cs16 ends in a partial sample: 5 bytes are no multiple of 4' dsp copy --in a.cs16
    exits 0 dsp complex_to_mag --in capture.bin
    grep 'warning: capture.bin: it was read as float32, and does not look like that' err
}

@test "floats pass for either type as before, with a warning where their name says otherwise" {
    unchecked
    numpy 'np.float32([3, 4]).tofile("a.f32"); np.float32([3, 4]).tofile("a.dat"); np.float64([3, 4]).tofile("a.f64")'
    gives 5 dsp complex_to_mag --in a.dat
    lacks warning err
    gives 5 dsp complex_to_mag --in a.f32
    grep 'warning: a.f32: it is named as float samples' err
    gives '3 4' dsp complex_to_mag --in a.f32 --format f32
    gives '3 7' dsp fir_filter values=1,1 --in a.f64
}

@test "WAV is read from a file or a pipe, whatever its name" {
    numpy '
import wave
for name, channels, width, data in (("mono.wav", 1, 2, np.int16([16384, -16384] * 2)), ("iq.wav", 2, 3, bytes([0, 0, 48, 0, 0, 192])),
                                    ("three.wav", 3, 1, bytes([128, 192, 64])), ("long.wav", 2, 2, np.arange(1e5).astype("<i2"))):
    with wave.open(name, "wb") as file:
        file.setparams((channels, width, 48000, 0, "NONE", ""))
        file.writeframes(data)
np.arange(1e5).astype("<i2").tofile("long.cs16")'
    cp mono.wav mono.f32
    gives '0.5 -0.5 0.5 -0.5' dsp copy type=float --in mono.wav
    gives '0.5 -0.5 0.5 -0.5' dsp copy --in mono.f32
    gives '0.5 -0.5 0.5 -0.5' piped mono.wav copy
    gives '0 0 0 0 2 0 0 0' dsp fft_forward size=4 --in mono.wav
    gives '0.625' dsp complex_to_mag --in iq.wav
    gives '-0.5' dsp copy --in iq.wav --channel 1
    gives '0.5' dsp copy --in three.wav --channel 1
    dsp copy --in long.cs16 >right
    dsp copy --in long.wav --buffer 20000 | cmp - right
    piped long.wav copy --buffer 999 | cmp - right
    refuses 2 'it has 2 channels; choose one with --channel' dsp log10 --in iq.wav
    refuses 2 'it has 2 channels; choose one with --channel' piped long.wav log10
    refuses 2 'it has 3 channels' dsp copy --in three.wav
    refuses 2 'it has no channel 2' dsp copy --in iq.wav --channel 2
    refuses 2 'it gives its own format' dsp copy --in mono.wav --format s16
    head -c -4 mono.wav >cut.wav
    gives '0.5 -0.5' dsp copy --in cut.wav
    grep 'warning: cut.wav: it is shorter than its header says' err
    cp right headless.wav
    refuses 2 'headless.wav: libsndfile cannot read it' dsp copy --in headless.wav
    # A recorder that was killed has not yet written the length.
    { head -c 40 long.wav && printf '\0\0\0\0' && tail -c +45 long.wav; } >unclosed.wav
    refuses 2 'its header counts' dsp copy --in unclosed.wav
    refuses 2 'its header counts' piped unclosed.wav copy
    for bytes in 10 40 45 300; do
        refuses 2 'its header counts' paused $bytes unclosed.wav copy
        paused $bytes long.wav copy | cmp - right
    done
    { cat mono.wav && printf 'LIST\0\4\0\0' && head -c 1024 /dev/zero; } >tagged.wav
    gives '0.5 -0.5 0.5 -0.5' dsp copy --in tagged.wav
}

@test "SigMF is read in every datatype, by the name of either file" {
    numpy '
for name, kind, values in (("ci16_le", "<i2", [16384, -8192]), ("ci16_be", ">i2", [16384, -8192]), ("ci8", "i1", [64, -32]),
                           ("ci32_le", "<i4", [2**30, -2**29]), ("cf32_le", "<f4", [.5, -.25]), ("cf32_be", ">f4", [.5, -.25]),
                           ("cf64_le", "<f8", [.5, -.25]), ("rf32_le", "<f4", [.5, -.25]), ("ru16_le", "<u2", [49151, 24576])):
    np.array(values, kind).tofile(name + ".sigmf-data")'
    for data in *.sigmf-data; do
        sigmf "${data%.*}" "\"core:datatype\": \"${data%.*}\""
        (unchecked && gives '0.5 -0.25' dsp copy --in "$data")
    done
    gives '0.5 0.25' dsp complex_to_mag --in rf32_le.sigmf-meta
    refuses 2 'the block takes floats' dsp log10 --in cf32_le.sigmf-data
    refuses 2 'it gives its own format' dsp copy --in ci8.sigmf-data --format cu8
    refuses 2 'the input itself' harness dsp copy --in ci8.sigmf-meta --out ci8.sigmf-data

    printf 'HEAD\1\1\100\340TAIL!' >capture.dat
    sigmf two '"core:datatype": "ci8", "core:num_channels": 2, "core:dataset": "capture.dat", "core:trailing_bytes": 5' \
        '{"core:sample_start": 0, "core:header_bytes": 4}'
    gives '0.5 -0.25' dsp copy --in two.sigmf-meta --channel 1
    refuses 2 'it has 2 channels' dsp copy --in two.sigmf-meta
    sigmf ci8 '"core:datatype": "ci8"' '{"core:sample_start": 0}, {"core:sample_start": 1, "core:header_bytes": 4}'
    refuses 2 'a header lies between two captures' dsp copy --in ci8.sigmf-data
    sigmf ci8 '"core:datatype": "ci12"'
    refuses 2 'ci8.sigmf-meta:1:38: unknown core:datatype "ci12"' dsp copy --in ci8.sigmf-data
    rm ci8.sigmf-meta
    refuses 2 'there is no ci8.sigmf-meta' dsp copy --in ci8.sigmf-data
    gives '0.5 -0.25' dsp copy --in ci8.sigmf-data --format cs8
}

@test ".npy arrays are read, and other kinds of file are named" {
    numpy '
np.save("c.npy", [3 + 4j]); np.save("i.npy", [3, -4]); np.save("iq.npy", np.array([[3, 4], [6, 8]], ">f4"))
np.save("half.npy", np.float16([1])); np.save("cube.npy", np.zeros((2, 2, 2))); np.savez("z.npz", [1]); np.savetxt("t.dat", [1, 2])'
    gives 5 dsp complex_to_mag --in c.npy
    gives '3 -4' dsp copy --in i.npy
    gives '5 10' dsp complex_to_mag --in iq.npy
    refuses 2 'it holds float16' dsp copy --in half.npy
    refuses 2 'save it with the shape' dsp copy --in cube.npy
    refuses 2 'standard input: it is a .npy array in a pipe' piped c.npy copy
    refuses 2 'z.npz: it is a zip archive' dsp copy --in z.npz
    refuses 2 't.dat: it is text' dsp copy --in t.dat
    gzip -c c.npy >packed.cu8
    refuses 2 'compressed with gzip' dsp copy --in packed.cu8
}

@test "an output is not written under the name of another format" {
    unchecked
    for name in y.wav y.npy y.cs16 y.f64 y.u8; do
        refuses 2 "$name would hold raw complex samples" harness dsp copy --in /dev/null --out $name --device cpu
        [ ! -e $name ]
    done
    exits 0 harness dsp binary_slicer --in /dev/null --out y.u8 --device cpu
}

@test "an input that shrinks is a failure, not a short result" {
    head -c 4M /dev/zero >x
    mkfifo y
    { head -c 8 >/dev/null && truncate -s 2M x && cat >/dev/null; } <y &
    refuses 3 'x shrank while it was read' harness dsp copy --in x --out y --buffer 1024 --device cpu
}

@test "a signal leaves the output as it was, and nothing beside it" {
    mkfifo x
    mkdir folder
    echo old >folder/y
    for signal in INT TERM; do
        env --default-signal "$FAST" dsp copy --in x --out folder/y --buffer 1024 --device cpu &
        { head -c 1M /dev/zero && kill -s $signal $!; } >x
        exits $((128 + $(kill -l $signal))) wait $!
        [ "$(ls -A folder) $(cat folder/y)" = 'y old' ]
    done
}

@test "named pipes may be opened in turn before any is written" {
    mkfifo a b y
    (exec 4>a 5>b 6<y && printf '\100\0' >&4 && printf '\40\0' >&5 && exec 4>&- 5>&- && cat <&6 >sum) &
    timeout 60 "$FAST" dsp add --in a,b --format cs8 --out y --device cpu
    wait $!
    gives '0.75 0' cat sum
}

@test "taps are read as they are typed or saved" {
    numpy '
np.float32([1, 0, 0, 0, 0, 0]).tofile("x"); real, both = np.array([.5, -.25, 2]), np.array([1 + 2j, 3 - 4j])
np.savetxt("real.txt", real, header="low pass"); np.save("real.npy", real); real.tofile("real.f64"); np.float32(real).tofile("real.bin")
np.savetxt("both.txt", both); np.save("both.npy", both); np.complex64(both).tofile("both.cf32"); print(both, file=open("both.out", "w"))
np.float32(0.9).tofile("letters")'
    printf '\357\273\277Taps\r\n0.5\r\n\r\n-0.25\r\n2\r\n' >real.csv
    printf 'taps = [0.5,\n  -.25, 2e0]  # a list\n' >real.py
    printf 'restype,fir\nfs,48000\nntaps,3\ntaps,0.5,-0.25,2\n' >real.design
    printf '0.5;-0.25;2' >real.row
    for file in real.*; do gives '0.5 0 -0.25 0 2 0' dsp fir_filter --in "x,$file"; done
    for file in both.*; do gives '1 2 3 -4 0 0' dsp fir_filter file="$file" --in x; done
    cp both.cf32 pairs.f32
    gives '1 2 3 -4 0 0' dsp fir_filter taps=complex --in x,pairs.f32
    lacks warning err
    gives '0.9 0 0 0 0 0' dsp fir_filter --in x,letters
    gives '1 2 3 -4 0 0' dsp fir_filter values='1+2j, 3 - 4i' --in x
    printf 're,im\n1,2\n3,-4\n' >columns.csv
    gives '1 2 3 -4 0 0' dsp fir_filter taps=complex --in x,columns.csv
    refuses 2 'columns.csv: it has 2 columns' dsp fir_filter --in x,columns.csv
    refuses 2 'tap 0 is complex' dsp fir_filter taps=float --in x,both.npy
    refuses 2 'may be decimal marks' dsp fir_filter values='0,5;0,25' --in x
    refuses 2 'tap 1 is missing' dsp fir_filter values=1,,2 --in x
    for text in ',1,2' '1\n""\n2\n' '1\n(2)\n' 'tap\nn/a\n1\n' '1\n#DIV/0!\n' 'im,re\n1,2\n3,4\n'; do
        printf '%b' "$text" >bad.txt
        refuses 2 bad.txt dsp fir_filter taps=complex --in x,bad.txt
    done
    printf '0.5\n0.25\nabout 1\n' >bad.txt
    refuses 2 'bad.txt: line 3: "about" is no number' dsp fir_filter --in x,bad.txt
}
