# Everything that Clearhead needs, for a machine without apt or without root.
# `./run` creates this environment by itself; docs/setup.md shows how to do it by hand.
name: clearhead
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler=1.11.*
  - cmake=4.*
  - ninja=1.*
  - xtensor=0.27.*
  - xtensor-blas=0.23.*
  - xsimd=13.*
  - openblas=0.3.*
  - catch2=3.*
  - cli11=2.7.*
  - fmt=12.*
  - nlohmann_json=3.*
  - tomlplusplus=3.*
  - libutf8proc=2.*
  - pcre2=10.*
  - zlib=1.*
  - libiconv=1.*
