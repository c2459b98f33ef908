#!/bin/bash
# Fetches the recorded spaces and the kernel behind docs/tuning-figures.md, from the AutoTuningAssociation's benchmark_hub
# (MIT licence). It makes design/, other/ and kernels/ in the directory, unless that is there already.
# Usage: fetch_spaces.sh DIRECTORY
set -euo pipefail

directory=${1%/}
[ ! -e "$directory" ] || exit 0
scratch=$directory.part
rm -rf "$scratch"
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/files/{design,other,kernels}
git clone --quiet --bare --filter=blob:none https://github.com/AutoTuningAssociation/benchmark_hub "$scratch/hub"

# take FILE PATH_IN_THE_HUB
take() {
    git --git-dir "$scratch/hub" show "8eeb99e7179e6838af95d392ac6c60cebfd8c434:$2" >"$scratch/files/$1"
}

# spaces SET NAME FOLDER DEVICE...
spaces() {
    for device in "${@:4}"; do take "$1/$2_$device.json.gz" "$3/$device.json.gz"; done
}

older="currently_unused/cachefiles/KernelTuner data"
spaces design convolution cachefiles/convolution_milo A100 A4000
spaces design convolution_old "$older/convolution" RTX_3090
spaces design dedispersion cachefiles/dedispersion_milo MI250X
spaces design pnpoly "$older/pnpoly" RTX_3090
spaces other convolution cachefiles/convolution_milo MI250X W7800
spaces other convolution_old "$older/convolution" RTX_3060_laptop RTX_Titan
spaces other dedispersion cachefiles/dedispersion_milo A4000 A6000 W7800
spaces other gemm "$older/gemm" RTX_2080_Ti RTX_3090 RTX_Titan
spaces other pnpoly "$older/pnpoly" RTX_2080_Ti RTX_3060_laptop
for file in kernels/convolution_milo.{json,cu}; do take "$file" "$file"; done
mv "$scratch/files" "$directory"
