# Finds the libraries that Clearhead is built on, and gathers them in two targets: those of the core,
# and those of the whole library.

add_library(clearhead_core_dependencies INTERFACE)
target_compile_definitions(clearhead_core_dependencies INTERFACE XTENSOR_USE_XSIMD)
add_library(clearhead_dependencies INTERFACE)
target_link_libraries(clearhead_dependencies INTERFACE clearhead_core_dependencies)

# A header-only library, wherever its headers lie: clearhead_find_headers(TARGET NAME ONE_OF...).
function(clearhead_find_headers target name)
    find_path(${name}_HEADERS NAMES ${ARGN} REQUIRED)
    target_include_directories(${target} SYSTEM INTERFACE ${${name}_HEADERS})
endfunction()

if(CLEARHEAD_PLAIN OR EMSCRIPTEN)
    clearhead_find_headers(clearhead_core_dependencies xtensor
        xtensor/containers/xtensor.hpp xtensor/xtensor.hpp)
    clearhead_find_headers(clearhead_core_dependencies xtl xtl/xtl_config.hpp)
    clearhead_find_headers(clearhead_core_dependencies xsimd xsimd/xsimd.hpp)
    clearhead_find_headers(clearhead_core_dependencies fmt fmt/format.h)
    clearhead_find_headers(clearhead_dependencies nlohmann_json nlohmann/json.hpp)
    clearhead_find_headers(clearhead_dependencies CLI11 CLI/CLI.hpp)
    if(EMSCRIPTEN)
        clearhead_find_headers(clearhead_dependencies tomlplusplus toml++/toml.h)
    else()
        find_package(Threads REQUIRED)
        target_link_libraries(clearhead_core_dependencies INTERFACE Threads::Threads)
    endif()
    target_compile_definitions(clearhead_core_dependencies INTERFACE FMT_HEADER_ONLY)
    # The compiler heeds `#pragma omp simd`, and links nothing for it.
    target_compile_options(clearhead_core_dependencies INTERFACE -fopenmp-simd)
else()
    include(${CMAKE_CURRENT_LIST_DIR}/find_cblas.cmake)
    if(NOT CLEARHEAD_CBLAS)
        message(FATAL_ERROR "Found no BLAS with the C interface; install OpenBLAS, or use --preset plain")
    endif()
    set(clearhead_packages xtensor xsimd fmt nlohmann_json tomlplusplus ZLIB Iconv OpenMP)
    foreach(package IN LISTS clearhead_packages)
        find_package(${package} REQUIRED)
    endforeach()
    find_package(CLI11 REQUIRED)  # for the programs only
    # By its headers, because its package would link a BLAS and a LAPACK of its own choosing.
    find_path(XTENSOR_BLAS_INCLUDE_DIR xtensor-blas/xblas.hpp REQUIRED)
    find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
    find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
    find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)
    find_path(PCRE2_INCLUDE_DIR pcre2.h REQUIRED)
    if(CLEARHEAD_MPI)  # optional, and linked only by src/mpi
        set(MPI_CXX_SKIP_MPICXX ON)  # we call the C API from C++
        find_package(MPI COMPONENTS CXX)
    endif()

    # Paths on this machine stay out of an installation: clearhead-config.cmake.in finds its own.
    target_include_directories(clearhead_core_dependencies SYSTEM INTERFACE
        $<BUILD_INTERFACE:${UTF8PROC_INCLUDE_DIR}> $<BUILD_INTERFACE:${XTENSOR_BLAS_INCLUDE_DIR}>)
    target_link_libraries(clearhead_core_dependencies INTERFACE
        xtensor xsimd fmt::fmt OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS}
        "$<BUILD_INTERFACE:${CLEARHEAD_CBLAS}>" $<BUILD_INTERFACE:${UTF8PROC_LIBRARY}>)
    target_link_libraries(clearhead_dependencies INTERFACE
        nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB Iconv::Iconv
        $<BUILD_INTERFACE:${PCRE2_LIBRARY}>)
    target_include_directories(clearhead_dependencies SYSTEM INTERFACE
        $<BUILD_INTERFACE:${PCRE2_INCLUDE_DIR}>)
endif()

# A matrix is aligned for the widest vector instructions in use, so whatever includes our headers
# must be compiled for the same instructions as the library. That is why the flag is passed on.
if(CLEARHEAD_NATIVE)
    include(CheckCXXCompilerFlag)
    check_cxx_compiler_flag(-march=native CLEARHEAD_HAS_MARCH_NATIVE)
    if(CLEARHEAD_HAS_MARCH_NATIVE)
        target_compile_options(clearhead_core_dependencies INTERFACE -march=native)
    endif()
endif()
