# UVH5 output, and the file that describes an array.
load ../common
load ../recordings

write_arrays() {
    cat >array.json <<'END'
{"telescope": "Test array", "latitude": -30.7, "longitude": 21.4, "altitude": 1050,
 "antennas": [{"name": "A, west", "east": -20, "north": 3.5, "up": 0},
              {"name": "B", "east": 0, "north": 0, "up": 0.25}, {"name": "C", "east": 7, "north": 100, "up": -1}]}
END
    printf '%s\r\n' $'\xef\xbb\xbftelescope,Test array,,' 'Latitude, -30.7' longitude,21.4 altitude,1050 '' '# metres' \
        name,north,east,up '"A, west",3.5,-20,0' B,0,0,0.25 C,100,7,-1 >array.csv
}

@test "pyuvdata opens UVH5 without warnings, and with equal values" {
    need_pyuvdata
    write_arrays
    both() {
        for type in npy uvh5; do exits 0 harness correlate "${@:2}" -o "$1.$type" --device cpu; done
    }
    simulate a.vdif --antennas 6 --channels 8 --spectra 3000 --frame-spectra 1000
    head -c -8032 a.vdif >cut.vdif
    both placed cut.vdif --integrate 1000 --array array.json --frequency 600 --bandwidth -8
    lacks assumed err
    simulate a.raw --antennas 6 --channels 8 --spectra 3000
    both selected a.raw --select-inputs 1,5 --select-channels 2-3,7 --array array.csv --integrate 1700
    printf '%s\n' 'lat 49.32' 'lon -119.62' 'alt 545' 'Name Number X Y Z' 'A 11 -2059166.3 -3621302.9 4814304.1' \
        'B 12 -2059146.7 -3621314.0 4814304.2' 'spare 13 -2059100 -3621300 4814304' 'C 25 -2060204.0 -3620701.0 4814315.0' >itrf.txt
    exits 0 harness correlate a.raw -o numbered.uvh5 --array itrf.txt --array-antennas C,A,12 --device cpu
    both assumed a.raw --format raw --antennas 3 --channels 5 --integrate 10000
    grep 'assumed.*--array.*--sample-rate.*--frequency.*--start' err
    simulate b.dada --antennas 2 --spectra 30
    both brief b.dada --integrate 10
    grep '40 microseconds' err
    both means cut.vdif --integrate 1700 --average
    "$PYTHON" "$ROOT/tests/check_uvh5.py"
}

@test "a source is where it is when pyuvdata phases to it, in either sideband" {
    need_pyuvdata
    "$PYTHON" "$ROOT/tests/check_sky.py" "$FAST"
}

@test "JSON and CSV describe the same array" {
    write_arrays
    simulate a.vdif --spectra 100
    tr ',' ';' <array.csv | sed 's/A; west/A, west/' >semicolons.csv
    for array in array.json array.csv semicolons.csv; do
        exits 0 harness correlate a.vdif -o $array.uvh5 --array $array --device cpu
        cmp $array.uvh5 array.json.uvh5
    done
}

@test "a bad array is refused with its place" {
    write_arrays
    simulate a.raw --antennas 6 --spectra 100
    bad() {
        sed "$2" "$1" >"bad.${1#*.}"
        refuses 2 "$3" harness correlate a.raw -o out.uvh5 --array "bad.${1#*.}"
    }
    bad array.json 's/-30.7/-130.7/' 'latitude'
    bad array.json 's/"east": 7/"east": "7"/' 'bad.json:3:'
    bad array.csv 's/0.25/0,25/' 'bad.csv:9: there are more fields'
    bad array.csv 's/^C/B/' 'name or place of B'
    bad array.csv '/^C/d' 'the array has 2 antennas and the recording 3'
    bad array.csv '/^name/d' 'no antennas'
    refuses 2 'same polarisations' harness correlate a.raw -o out.uvh5 --select-inputs 0-2
    refuses 2 'give UTC' harness correlate a.raw -o out.uvh5 --start 2025-02-30T00:00:00
    [ ! -e out.uvh5 ]
}
