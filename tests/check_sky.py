"""Simulates a source from its geometric delays, and finds it by phasing the UVH5 file in pyuvdata."""

import json
import sys
from pathlib import Path

import h5py
import numpy as np
from astropy import constants, units
from astropy.coordinates import AltAz, EarthLocation, SkyCoord
from astropy.time import Time
from astropy.utils import iers
from pyuvdata import UVData
from recordings import noise, run, signed_bytes, write

iers.conf.auto_download = False
SITE = {"latitude": 49.32, "longitude": -119.62, "altitude": 545}
START, CHANNELS, WIDTH_HZ, CENTRE_HZ = "2020-03-01T06:00:00", 16, 1.5e6, 150e6
SOURCE = SkyCoord(145.24 * units.deg, 42.48 * units.deg)

places = np.random.default_rng(1).uniform(-20, 20, (6, 3)) * [1, 1, 0]
antennas = [
    {"name": f"A{n}", "east": east, "north": north, "up": up} for n, (east, north, up) in enumerate(places)
]
write("array.json", json.dumps({**SITE, "antennas": antennas}).encode())
site = EarthLocation(lat=SITE["latitude"], lon=SITE["longitude"], height=SITE["altitude"])
seen = SOURCE.transform_to(AltAz(obstime=Time(START), location=site))
north, east, up = seen.cartesian.xyz.value
early_s = places @ [east, north, up] / constants.c.value
sky_hz = CENTRE_HZ + WIDTH_HZ * (np.arange(CHANNELS) - (CHANNELS - 1) / 2)
# A forward FFT gives a wave that comes early a positive phase.
upper = 20 * noise(1, 200, 1, CHANNELS) * np.exp(2j * np.pi * np.outer(early_s, sky_hz))
# Mixing down from above the band reverses the channels, and the phases.
lower = upper[..., ::-1].conj()


def phased(voltages, sign, *options):
    write("sky.bin", signed_bytes(voltages).tobytes())
    words = f"""correlate sky.bin -o sky.uvh5 --device cpu --format raw --antennas 6 --channels {CHANNELS}
        --bits 8 --array array.json --start {START} --sample-rate {WIDTH_HZ} --frequency {CENTRE_HZ / 1e6}
        --bandwidth {sign * CHANNELS * WIDTH_HZ / 1e6}"""
    run(sys.argv[1], *words.split(), *options)
    return phased_file("sky.uvh5")


def phased_file(path):
    data = UVData.from_file(path)
    data.phase(ra=SOURCE.ra.rad, dec=SOURCE.dec.rad, cat_name="source")
    cross = data.data_array[data.ant_1_array != data.ant_2_array]
    return cross.real.sum() / abs(cross).sum(), data


coherence, data = phased(upper, 1)
assert coherence > 0.999, coherence
assert data.extra_keywords == {"PRODUCT": "conj(ant1) * ant2", "SIDEBAND": "upper"}
assert data.telescope.get_x_orientation_from_feeds() == "east"
coherence, data = phased(lower, -1, "--x-feed", "north")
assert coherence > 0.999, coherence
assert data.extra_keywords == {"PRODUCT": "ant1 * conj(ant2)", "SIDEBAND": "lower"}
assert data.telescope.get_x_orientation_from_feeds() == "north"
assert phased(upper.conj(), 1)[0] < 0.5
assert phased(upper.conj(), 1, "--conjugate")[0] > 0.999
assert phased(lower.conj(), -1, "--conjugate")[0] > 0.999

# The first release wrote what --conjugate now does for an upper sideband. The manual's recipe mends that.
assert phased(upper, 1, "--conjugate")[0] < 0.5
with h5py.File(Path("sky.uvh5").rename("old.uvh5"), "a") as old:
    del old["Header/extra_keywords"]
manual = (Path(__file__).parent / "../docs/uvh5.md").read_text()
exec(manual.split("```python")[1].split("```")[0])  # noqa: S102
assert phased_file("mended.uvh5")[0] > 0.999
