# Emscripten, and the header-only libraries that it compiles for the live pages.
name: clearhead-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - cmake=4.*
  - ninja=1.*
  - xtensor=0.27.*
  - xsimd=13.*
  - cli11=2.7.*
  - fmt=12.*
  - nlohmann_json=3.*
  - tomlplusplus=3.*
