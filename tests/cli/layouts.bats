# The X-engine's layouts and output forms, as dimensions with named values.
load ../common

TINY=(--variant cpu --antennas 4 --channels 3 --spectra 50 --sample-seconds 0.001)

@test "a layout is logged and shown by its name, apart from the default's rows" {
    exits 0 harness "${TINY[@]}" --layout all --json
    holds 'map(select(.kind == "measurement") | .shape.layout) == [null, "time,channel,input", "channel,input,time", "input,channel,time",
        "channel,input,time,pol", "input,channel,time,pol"] and all(.status == "ok")'
    exits 0 harness table --antennas 4 --channels 3 --spectra 50 --layout time,channel,input --json
    holds 'map(.shape.layout) == ["time,channel,input"]'
    exits 0 harness table --antennas 4 --channels 3 --spectra 50 --json
    holds 'map(.shape | keys) == [["antennas", "bits", "channels", "spectra"]]'
    exits 0 harness best --layout time,input,channel --sum-bits 64 --json
    holds 'map(.shape.layout) == [null]'
}

@test "an experiment file lists names" {
    echo '{"variants": ["cpu", "reference"], "sample_seconds": 0.001, "shape": {"antennas": 2, "channels": 1,
        "spectra": 9, "order": ["upper", "xgpu"], "sum_bits": 32}}' >forms.json
    exits 0 harness run forms.json --json
    holds 'map(select(.kind == "measurement") | .output_bytes) | sort == [24, 24, 32, 32]'
}

@test "what cannot be done is refused with the cause" {
    refuses 2 'layout is "time,input"; use one of "time,input,channel", "time,channel,input"' harness "${TINY[@]}" --layout time,input
    refuses 2 "xGPU's order pairs the inputs as polarisations, and there are 3" harness --order xgpu
    refuses 2 'give an even number' harness --layout input,channel,time,pol
    refuses 2 '32-bit sums of 65,536 spectra could overflow; at 8 bits use at most 65,535' harness --sum-bits 32 --bits 8 --spectra 65536
    refuses 2 'give 32 or 64' harness --sum-bits 48
}

@test "a step that knows one layout declines the others" {
    need_device opencl:0
    exits 0 harness compare v0.4 v0.7 --device opencl:0 --spectra 9 --layout channel,input,time --pattern noise --json
    holds 'map(.status) == ["unsupported", "ok"] and (.[0].message | test("only the default layout"))'
}
