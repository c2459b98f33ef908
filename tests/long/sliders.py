"""Moving `slider` in Companion's every.py gives what a flowgraph that is made with that value gives."""

import pathlib

import numpy as np

script = pathlib.Path("every.py").read_text()


def run(made_with, moved_to):
    names = {"__name__": "every"}
    exec(script.replace("self.slider = slider = 0", f"self.slider = slider = {made_with}"), names)
    graph = names["every"]()
    if moved_to is not None:
        graph.set_slider(moved_to)
        graph.set_samp_rate(48000)
    graph.run()
    for sink in vars(graph).values():
        if hasattr(sink, "set_unbuffered"):
            sink.close()
            sink.do_update()
    return {path.stem: np.fromfile(path, np.float32) for path in pathlib.Path().glob("xengine_*.out")}


still, moved, made = run(0, None), run(0, 0.25), run(0.25, None)
for name in made:
    np.testing.assert_allclose(moved[name], made[name], atol=1e-4, err_msg=name)
changed = {name for name in made if not np.allclose(still[name], made[name], atol=1e-3, equal_nan=True)}
kinds = """add_const band_filter costas filter log10 multiply_const pass_filter quadrature_demod rrc_filter
    signal_source snr_helper"""
assert changed == {f"xengine_{kind}_out0" for kind in kinds.split()}, changed
