# What every command promises of the files that it writes.
load ../common
load ../logs

export OMP_NUM_THREADS=1

prepare() {
    head -c 64 /dev/zero >in.bin
    "$FAST" simulate -o in.vdif --spectra 100 --channels 2 >/dev/null
    printf '0 0 0\n1 2 3\n' >points.txt
    made_row r1 c0ffee01 01 v0.1 128 1 | "$FAST" import - >/dev/null
    mkdir folder
}

# for_each_writer CHECK: calls it with a file's name and a command that writes that file.
for_each_writer() {
    "$1" o.bin harness sort in.bin -o o.bin --device cpu
    "$1" o.f32 harness dsp copy --in in.bin --out o.f32 --device cpu
    "$1" o.vdif harness simulate -o o.vdif --spectra 100 --channels 2
    "$1" o.npy harness correlate in.vdif -o o.npy --device cpu
    "$1" o.svg harness sdh 1 --points points.txt --plot o.svg --device cpu
    "$1" o.html harness report -o o.html --workload sdh
    "$1" folder/y0_amp.dat harness holo -y 4 --output folder --device cpu
}

@test "no command replaces a log or a read-only file" {
    prepare
    spares() {
        cp log.db "$1"
        exits 2 "${@:2}"
        grep -q 'is a database' err
        cmp log.db "$1"
        echo old >"$1"
        chmod 444 "$1"
        exits 2 "${@:2}"
        grep -q 'read-only' err
        [ "$(cat "$1")" = old ]
    }
    for_each_writer spares
    ln -s log.db link
    for name in log.db link log.db-wal folder/../log.db-shm; do
        refuses 2 'is a database' harness sort in.bin -o "$name"
    done
    [ "$(rows)" -eq 1 ]
}

@test "every command follows a link, and keeps the mode of what it replaces" {
    prepare
    follows() {
        ln -s "$(realpath --relative-to "$(dirname "$1")" .)/second" "$1"
        ln -sf folder/real second
        exits 0 "${@:2}"
        [ -s folder/real ]
        : >folder/real
        chmod 600 folder/real
        exits 0 "${@:2}"
        [ -L "$1" ] && [ -L second ] && [ -s folder/real ] && [ "$(stat -c %a folder/real)" = 600 ] || return 1
        rm folder/real "$1"
    }
    for_each_writer follows
    ln -s loop loop
    refuses 2 'cannot write loop' harness sort in.bin -o loop
    [ -z "$(find . -name '.part*')" ]
}

@test "no command replaces an input, by any of its names" {
    prepare
    echo '{"inputs": ["x"], "blocks": [{"block": "copy"}]}' >chain.json
    ln in.bin hard.bin
    ln -s in.vdif recording.npy
    cp points.txt points.svg
    "$FAST" holo -y 4 --output folder --device cpu 2>/dev/null
    ln -sf v0.dat folder/y0_phase.dat
    sha256sum in.* chain.json points.svg folder/* >sums
    refuses 2 'the input itself' harness sort in.bin -o hard.bin
    refuses 2 'the input itself' harness sort - -o in.bin <hard.bin
    # shellcheck disable=SC2016 # the inner shell expands it
    refuses 2 'the input itself' sh -c '"$0" sort in.bin -o - >>in.bin' "$CHECKED"
    refuses 2 'the input itself' harness dsp copy --in in.bin --out ./in.bin --device cpu
    refuses 2 'the input itself' harness dsp chain.json --in in.bin --out chain.json --device cpu
    refuses 2 'the input itself' harness sdh 1 --points points.svg --plot points.svg
    refuses 2 'itself' harness correlate in.vdif -o recording.npy
    exits 2 harness holo -f folder --device cpu
    grep 'y0_phase.dat is the input itself' err
    sha256sum --quiet -c sums
}

@test "two outputs never share a file" {
    prepare
    for pair in a,./a a,folder/../a -,/dev/stdout; do
        refuses 2 'two outputs go to' harness dsp complex_to_mag_phase --in in.bin --out="$pair" --device cpu
    done
    [ ! -e a ]
    exits 0 harness dsp complex_to_mag_phase --in in.bin --out /dev/null,/dev/null --device cpu
}

@test "standard output, by any name, gets the data alone" {
    prepare
    echo head | cat - in.bin >expected
    for name in - /dev/stdout /dev/fd/1 got; do
        echo head >got
        harness sort in.bin -o "$name" --json --device cpu >>got
        cmp got expected
    done
    echo head >got
    harness sort in.bin -o /dev/fd/7 --device cpu 7>>got
    cmp got expected
    harness simulate -o /dev/stdout --format vdif --spectra 100 --channels 2 | cmp - in.vdif
    harness dsp copy --in in.bin --out /dev/stdout --json --device cpu | cmp - in.bin
    [ "$(harness report -o /dev/stdout --workload sdh | tail -n 1)" = '</script></body></html>' ]
}

@test "closed standard streams put nothing into an output" {
    prepare
    "$FAST" sort in.bin -o sorted.bin --device cpu <&- >&- 2>&-
    cmp sorted.bin in.bin
    "$FAST" dsp copy --in - --out copy.bin --device cpu <in.bin >&- 2>&-
    cmp copy.bin in.bin
    # shellcheck disable=SC2016 # the inner shell expands it
    exits 2 sh -c '"$0" sort in.bin -o - >&-' "$FAST"
    # shellcheck disable=SC2016
    exits 3 sh -c '"$0" export >&-' "$FAST"
}

@test "a signal leaves no temporary file or folder" {
    prepare
    mkdir tools temporary
    # shellcheck disable=SC2016 # it stops the command that called it
    printf '#!/bin/sh\nkill -s $SIGNAL $PPID\n' >tools/gnuplot
    chmod +x tools/gnuplot
    stopped() {
        SIGNAL=$1 PATH=$PWD/tools:$PATH TMPDIR=$PWD/temporary exits $((128 + $(kill -l "$1"))) env --default-signal "$FAST" "${@:2}"
        [ -z "$(find folder temporary -mindepth 1)" ]
    }
    stopped TERM report -o folder/page.html
    stopped INT report -o folder/page.html
    stopped HUP plot -o folder
    stopped TERM holo -y 4 --images --output folder --device cpu
    stopped KILL sdh 10 500 --plot folder/histogram.svg --device cpu
}

@test "only harness/base creates files for users" {
    cd "$ROOT"
    grep -rnE 'fopen\([^)]*"[wa]|mk[sd]temp\(|creat\(' harness variants --include='*.c' | grep -v '^harness/base/' >"$BATS_TEST_TMPDIR/found" || true
    diff /dev/null "$BATS_TEST_TMPDIR/found"
}

@test "exports are UTF-8 whatever the log holds, and a source in Latin-1 comes back exactly" {
    text=$'/* caf\xe9 */'
    hash=$(printf %s "$text" | sha256sum | cut -c1-32)
    {
        printf '{"kind": "source_file", "uid": "%s", "text": "%s"}\n' "$hash" "$text"
        made_run r1 t c0ffee01 01 | sed $'s/"tag"/"note": "caf\xe9 \xc2\x9b \xc3\xa9", &/'
        made_row r1 c0ffee01 01 v0.1 128 1 | sed $'s/Card/Caf\xe9/'
    } | harness import -
    for format in csv t4 kernel-tuner jsonl; do
        exits 0 harness export --format "$format"
        iconv -f UTF-8 -t UTF-16 out >/dev/null
    done
    holds 'any(.note == "caf\ufffd \u009b é")'
    lacks $'\xc2\x9b' out
    harness import out --db other.db
    [ "$(sqlite3 other.db 'SELECT text FROM source_files')" = "$text" ]
    harness report -o - | iconv -f UTF-8 -t UTF-16 >/dev/null
}

@test "escape codes in a log or a recorded space never reach the terminal" {
    code='\u001b]0;x\u0007\u009b2J'
    {
        for run in r1 r2; do
            made_run $run "t$code" "c$code" 01 | jq -c ".note = \"$code\" | .command = [\"$code\"] | .host = \"$code\""
            for size in 1 2; do
                made_row $run "c$code" 01 "v$code" $size $size ".device += \"$code\" | .params[\"p$code\"] = \"a$code\" | .stages_ms = {\"s$code\": 1}"
                made_row $run "c$code" 01 v0.1 $size $size ".device += \"$code\" | .backend = \"$code\" | .pattern = \"$code\""
            done
            made_row $run "c$code" 01 "v$code" 3 1 ".device += \"$code\" | .status = \"wrong\" | .message = \"$code\""
        done
    } | harness import -
    jq -n "{device_name: \"d$code\", kernel_name: \"k$code\", problem_size: [1], tune_params_keys: [\"p\"], tune_params: {p: [1, 2]},
            objective: \"time\", cache: {\"1\": {p: 1, time: 1}, \"2\": {p: 2, time: \"$code\"}}}" >space.json
    for command in table history 'show r1' 'explain v0.1' best 'diff r1 r2' \
        export 'export --format csv' 'tune --replay space.json' 'import space.json' best; do
        read -ra words <<<"$command"
        harness "${words[@]}" >out 2>&1
        [ -s out ]
        if LC_ALL=C grep -n $'\x1b\\|\x07\\|\xc2\x9b' out; then echo "from: $command" && return 1; fi
    done
}
