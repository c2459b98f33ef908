# The source tarball, and memory on a long recording.
load ../common

@test "the tarball builds and installs without MPI and HDF5, and works with its sources deleted" {
    export MAKEFLAGS=''
    tarball=$(make -s -C "$ROOT" BUILD="$PWD" dist)
    tar -xzf "$tarball"
    exits 0 make -C "${tarball%.tar.gz}" -j"$(nproc)" all install PREFIX="$PWD/usr" CFLAGS=-O1 MPICC=none HDF5_FLAGS=
    grep 'No MPI' err
    grep 'No HDF5' err
    rm -r "${tarball%.tar.gz}"
    usr/bin/harness --variant v0.4 --sweep --sample-seconds 0.001
    usr/bin/harness plot --output pictures
    usr/bin/harness simulate -o a.vdif
    usr/bin/harness correlate a.vdif -o a.npy --plot
    refuses 3 'no HDF5' usr/bin/harness correlate a.vdif -o a.uvh5
}

@test "a recording past 4 GB takes no more memory than one of 0.5 GB" {
    for spectra in 4000000 40000000; do
        "$FAST" simulate -o - --format vdif --antennas 2 --pattern minimum --spectra $spectra |
            /usr/bin/time -f %M -o $spectra.kb "$FAST" correlate - -o out.npy --device cpu
        [ "$(tail -c 16 out.npy | od -An -td8 | xargs)" = "$((128 * spectra)) 0" ]
    done
    [ "$(cat 40000000.kb)" -lt $((2 * $(cat 4000000.kb))) ]
}

@test "channelising 2 GB of voltages takes no more memory than 0.2 GB" {
    for spectra in 1500000 15000000; do
        "$FAST" simulate -o - --format vdif --antennas 2 --spectra $spectra |
            /usr/bin/time -f %M -o $spectra.kb "$FAST" correlate - -o out.npy --channelise 16 --device cpu
    done
    [ "$(cat 15000000.kb)" -lt $((3 * $(cat 1500000.kb) / 2)) ]
}
