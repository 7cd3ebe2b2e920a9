#!/usr/bin/env bash
# Trains the built-in cost models of `saccade enhance` on made-up sequences. Run it on an idle machine, after ./dev build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH=$PWD/build/env/bin:$PATH
cmake --build --preset release --target stent_lab
# The benchmark's seeds are over 100.
build/release/bin/stent_lab train --seeds {1..37} --frames 80 --file src/saccade/enhance/enhance_forecast.json
