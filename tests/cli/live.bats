# correlate --live, on sources that pause, lose packets and are interrupted.
load ../common
load ../recordings

teardown() {
    kill ${job:+"$job"} ${relay:+"$relay"} 2>/dev/null || true
}

# await COMMAND...: until it succeeds, for a minute at most.
await() {
    for _ in $(seq 600); do "$@" 2>/dev/null && return || sleep 0.1; done
    echo "never true: $*" && cat err && return 1
}

# start OUTPUT OPTION...: correlates the pipe that descriptor 4 writes.
start() {
    rm -f pipe && mkfifo pipe
    "$CHECKED" correlate pipe --live --device cpu -o "$@" >out 2>err 3>&- &
    job=$!
    exec 4>pipe
}

@test "each integration is written while the pipe stays open, and a signal leaves the finished ones" {
    for case in vdif,INT raw,TERM dada,INT; do
        type=${case%,*}
        simulate "a.$type" --antennas 2 --channels 8 --spectra 3500 --frame-spectra 100
        simulate "first.$type" --antennas 2 --channels 8 --spectra 2000 --frame-spectra 100
        simulate "three.$type" --antennas 2 --channels 8 --spectra 3000 --frame-spectra 100
        "$FAST" correlate "three.$type" --integrate 1000 --device cpu -o three.npy >/dev/null 2>&1
        size=$(wc -c <"first.$type")
        start "$type.npy" --integrate 1000 --json
        head -c "$size" "a.$type" >&4
        await has_shape "$type.npy" '(2, 8, 3, 2)'
        tail -c +$((size + 1)) "a.$type" >&4
        kill -"${case#*,}" "$job"
        wait "$job"
        exec 4>&-
        cmp "$type.npy" three.npy
        cmp "$type.valid.npy" three.valid.npy
        holds '.[0] | .integrations == 3 and .shape.spectra == 3000'
        grep 'the 500 spectra of the unfinished' err
    done
    refuses 2 '--integrate' harness correlate a.vdif --live -o out.npy
}

@test "a live file that ends by itself is the ordinary one" {
    simulate a.vdif --spectra 3500
    for type in npy uvh5; do
        exits 0 harness correlate a.vdif --integrate 1000 --device cpu -o plain.$type
        exits 0 harness correlate - --integrate 1000 --device cpu -o live.$type --live < <(cat a.vdif)
    done
    cmp live.npy plain.npy
    [ "$(echo live*)" = 'live.npy live.uvh5 live.valid.npy' ]
    need_pyuvdata
    with_numpy <<'END'
import h5py
with h5py.File("live.uvh5") as live, h5py.File("plain.uvh5") as plain:
    for group in "Header", "Data":
        for name, item in plain[group].items():
            assert name == "extra_keywords" or np.array_equal(live[group][name][()], item[()]), name
END
}

@test "after kill -9 in full flow, what was written can be read" {
    need_pyuvdata
    simulate a.vdif --antennas 2 --channels 8 --spectra 400000 --frame-spectra 50
    "$FAST" correlate a.vdif --integrate 100 --device cpu -o all.npy >/dev/null 2>&1
    for name in {1..4}.npy {1..4}.uvh5; do
        "$FAST" correlate - --live --integrate 100 --device cpu -o "$name" < <(cat a.vdif 3>&-) 2>err 3>&- &
        job=$!
        until [ -e "$name" ] || ! kill -0 "$job"; do :; done
        sleep "0.00${name%.*}"
        kill -9 "$job" || true
        wait "$job" || true
    done
    with_numpy <<'END'
import h5py
whole = load("all.npy")
for n in range(1, 5):
    got = load(f"{n}.npy")
    assert len(got) > 0 and np.array_equal(got, whole[: len(got)]) and len(np.load(f"{n}.valid.npy")) >= len(got)
    with h5py.File(f"{n}.uvh5") as file:
        times = file["Header/Ntimes"][()]
        rows = [*file["Data"].values(), *(file[f"Header/{name}_array"] for name in ("time", "uvw", "ant_1", "ant_2"))]
        assert times > 0 and {len(item[()]) for item in rows} == {3 * times, file["Header/Nblts"][()]}
        assert np.array_equal(file["Data/visdata"][()].reshape(times, 3, 8), whole[:times].conj().transpose(0, 2, 1))
END
}

@test "VDIF over loopback UDP, with packets lost and out of order, gives the sums of those that came" {
    command -v socat >/dev/null || skip "there is no socat"
    port=$(with_numpy <<<'import socket; s = socket.socket(type=socket.SOCK_DGRAM); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    mkfifo pipe
    "$CHECKED" correlate pipe --live --integrate 1000 --device cpu -o live.npy >out 2>err 3>&- &
    job=$!
    socat -d -d -u "UDP4-RECV:$port,bind=127.0.0.1" - >pipe 2>relay.log 3>&- &
    relay=$!
    await grep -q 'starting data transfer' relay.log
    PORT=$port with_numpy <<'END'
import os, socket
x = np.round(20 * noise(5, 4500, 2, 2))
frames = vdif_frames(parts_of(x).astype(int) + 128, 8, 100, per_second=20, khz=2)
random = np.random.default_rng(5)
lost = random.choice(np.arange(2, 88), 9, replace=False)
sender = socket.socket(type=socket.SOCK_DGRAM)
for n in np.argsort(np.arange(90) + random.uniform(0, 12, 90)):  # few enough for a socket's buffer
    if n in lost:
        x[n // 2 * 100 :][:100, n % 2] = 0
    else:
        sender.sendto(frames[n], ("127.0.0.1", int(os.environ["PORT"])))
np.save("expected.npy", parts_of(np.array([visibilities(x[t : t + 1000]) for t in range(0, 4000, 1000)])).astype(np.int64))
END
    await has_shape live.npy '(4, 2, 3, 2)'
    kill -TERM "$job"
    wait "$job"
    cmp live.npy expected.npy
    grep 'frames absent' err
}
