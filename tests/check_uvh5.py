"""Opens the files of tests/cli/uvh5.bats with pyuvdata, and holds them against their .npy twins."""

import warnings

import numpy as np
from astropy.utils import iers
from pyuvdata import UVData

iers.conf.auto_download = False
POLARISATIONS = {-5: (0, 0), -6: (1, 1), -7: (0, 1), -8: (1, 0)}


def read(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        data = UVData.from_file(f"{name}.uvh5")
        data.check(strict_uvw_antpos_check=True, check_autos=True)
    sums, valid = np.load(f"{name}.npy"), np.load(f"{name}.valid.npy")
    each = 2 if data.Npols == 4 else 1
    inputs = data.Nants_data * each
    i, j = np.triu_indices(inputs)
    matrix = np.zeros((*sums.shape[:2], inputs, inputs), complex)
    matrix[..., j, i] = sums[..., 0] - 1j * sums[..., 1]
    matrix[..., i, j] = sums[..., 0] + 1j * sums[..., 1]
    if data.freq_array[0] < data.freq_array[-1]:  # check_sky.py shows why
        matrix = matrix.conj()
    counts = np.zeros((len(valid), inputs, inputs))
    counts[:, i, j] = counts[:, j, i] = valid
    place = {number: k for k, number in enumerate(np.unique(data.ant_1_array))}
    assert data.Ntimes == len(sums)
    for row in range(data.Nblts):
        for product, code in enumerate(data.polarization_array):
            p, q = POLARISATIONS[code] if each == 2 else (0, 0)
            a = place[data.ant_1_array[row]] * each + p
            b = place[data.ant_2_array[row]] * each + q
            time, at = row // data.Nbls, np.s_[row, :, product]
            assert np.array_equal(data.data_array[at], matrix[time, :, a, b])
            assert np.all(data.flag_array[at] == (counts[time, a, b] == 0))
            spectra = data.integration_time[row] * 1e6
            assert np.allclose(data.nsample_array[at] * spectra, counts[time, a, b])
    return data


placed = read("placed")
assert list(placed.telescope.antenna_names) == ["A, west", "B", "C"]
assert np.allclose(placed.telescope.get_enu_antpos()[2], [7, 100, -1])
assert np.allclose(placed.uvw_array[1], [20, -3.5, 0.25])
assert np.allclose(placed.freq_array, np.arange(603.5e6, 596e6, -1e6))
assert abs((placed.time_array[-1] - 2460676.5) * 86400 - 2.5e-3) < 5e-5
assert placed.flag_array.any()

selected = read("selected")
assert list(selected.polarization_array) == [-6]
assert list(selected.get_ants()) == [0, 2]
assert list(selected.freq_array) == [1398.5e6, 1399.5e6, 1403.5e6]

assert "Assumed" in read("assumed").history
read("brief")
assert "means over spectra" in read("means").history

numbered = UVData.from_file("numbered.uvh5")
numbered.check(strict_uvw_antpos_check=True)
telescope = numbered.telescope
assert list(telescope.antenna_names) == ["C", "A", "B"]
assert list(telescope.antenna_numbers) == [25, 11, 12]
assert (numbered.ant_1_array[1], numbered.ant_2_array[1]) == (25, 11)
site = [axis.to_value("m") for axis in telescope.location.geocentric]
position = telescope.antenna_positions[1] + site
assert np.allclose(position, [-2059166.3, -3621302.9, 4814304.1], rtol=0, atol=1e-3)
