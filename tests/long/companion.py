"""Prints a Companion flowgraph in which each definition lies between a source and a file.

Each real parameter, and a filter's taps, depend on the variable `slider`.
"""

import pathlib
import sys

import yaml

definitions, examples = (pathlib.Path(argument) for argument in sys.argv[1:])
GIVEN = {
    "xengine_kernel": {"file": examples / "kernels.cl", "function": "swap_parts"},
    "xengine_chain": {"file": examples / "fsk.json", "out_type": "byte"},
    "xengine_filter": {
        "taps": "complex",
        "values": "[slider, 0.5j]",
        "form": "fft_filter",
        "device": "opencl:0",
    },
}
STATES = {"coordinate": [0, 0], "rotation": 0, "state": "enabled"}
blocks, connections = [], []


def add(kind, name, **parameters):
    texts = {key: str(value) for key, value in parameters.items()}
    blocks.append({"name": name, "id": kind, "parameters": texts, "states": STATES})


def type_of(port, given):
    return port["dtype"] if "$" not in port["dtype"] else given if "out_type" in port["dtype"] else "complex"


add("variable", "samp_rate", value=48000)
add("variable", "slider", value=0)
for path in sorted(definitions.glob("*.block.yml")):
    definition = yaml.safe_load(path.read_text())
    kind = definition["id"]
    reals = [each for each in definition["parameters"] if each["dtype"] == "real"]
    moved = {each["id"]: each["default"] + " + slider" for each in reals}
    add(kind, kind + "_0", **moved, **GIVEN.get(kind, {}))
    for port, description in enumerate(definition.get("inputs", [])):
        source = f"{kind}_in{port}"
        add(
            "blocks_vector_source_x",
            source,
            type=type_of(description, ""),
            vector=f"[1, -2, 3, {5 if description['dtype'] == 'float' else 5 + 1j}] * 1024",
            repeat=False,
        )
        connections.append([source, "0", kind + "_0", str(port)])
    for port, description in enumerate(definition["outputs"]):
        sink, sample = f"{kind}_out{port}", type_of(description, GIVEN.get(kind, {}).get("out_type"))
        add("blocks_head", sink + "_head", type=sample, num_items=4096)
        add("blocks_file_sink", sink, type=sample, file=sink + ".out")
        connections += [[kind + "_0", str(port), sink + "_head", "0"], [sink + "_head", "0", sink, "0"]]

options = {
    "parameters": {"id": "every", "generate_options": "no_gui", "run_options": "run"},
    "states": STATES,
}
print(
    yaml.safe_dump(
        {"options": options, "blocks": blocks, "connections": connections, "metadata": {"file_format": 1}}
    )
)
