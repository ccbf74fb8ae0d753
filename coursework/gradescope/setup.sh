#!/usr/bin/env bash
# Gradescope runs this once, to build its image. The header-only libraries are in include/.
set -euo pipefail

cd /autograder/source
export DEBIAN_FRONTEND=noninteractive
apt-get update
# Ubuntu 22.04's usual compiler is g++ 11. Where there is no g++-12, the usual one is newer.
compiler=g++
if apt-cache show g++-12 2>/dev/null | grep -q '^Filename'; then
    compiler=g++-12
fi
apt-get install -y --no-install-recommends "$compiler" cmake ninja-build python3

chmod -R a+rX .
chmod a+x run
[[ ! -d teacher ]] || chmod -R go= teacher

# The image may run on another processor than the one that builds it.
options='-DCLEARHEAD_NATIVE=OFF -DCLEARHEAD_PLAIN=ON -DCLEARHEAD_BOOK=OFF'
options+=" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-Og -DCMAKE_INCLUDE_PATH=$PWD/include"
CXX=$compiler CLEARHEAD_SETUP=none CLEARHEAD_CMAKE_ARGS=$options \
    python3 src/tools/coursework/gradescope.py prepare
