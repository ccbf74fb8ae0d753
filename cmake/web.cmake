# For the live pages: Emscripten makes each program a script and a WebAssembly module.

add_compile_options(-msimd128 -fwasm-exceptions -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_definitions(
    # xtl's half precision names these flags, which WebAssembly does not have.
    FE_INVALID=0 FE_DIVBYZERO=0 FE_OVERFLOW=0 FE_UNDERFLOW=0 FE_INEXACT=0)

set(script ${PROJECT_SOURCE_DIR}/src/web/browser/characters.js)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_link_options(
    -O1  # the binaryen that comes with this Emscripten is too old for more
    -fwasm-exceptions -Wl,--strip-all --js-library=${script}
    -sMODULARIZE -sEXPORT_NAME=createProgram -sENVIRONMENT=worker -sINVOKE_RUN=0
    -sEXPORTED_FUNCTIONS=_main,_malloc,_free -sEXPORTED_RUNTIME_METHODS=FS,HEAPU32,stringToNewUTF8
    -sFORCE_FILESYSTEM -sSTACK_SIZE=8MB -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH
    -sMAXIMUM_MEMORY=1GB)
