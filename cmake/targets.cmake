# How our own targets are compiled.

# What nearly every file includes, and so is worth precompiling.
set(clearhead_common_headers ${PROJECT_SOURCE_DIR}/src/clearhead/tensor/xtensor.hpp
    <fmt/format.h> <filesystem> <functional> <map> <optional> <set> <unordered_map> <variant>)

# Warnings for every target. Without errno, the compiler can vectorise square roots.
function(clearhead_compile_options target)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -fno-math-errno $<$<BOOL:${CLEARHEAD_WERROR}>:-Werror>)
    # g++ 12 wrongly finds uninitialised values in its own AVX-512 headers (GCC bug 105593).
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized -Wno-uninitialized)
    elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # Later versions find impossible overruns on a path of xtensor's that a row never takes.
        target_compile_options(${target} PRIVATE -Wno-array-bounds -Wno-stringop-overflow)
    endif()
endfunction()

# Code that prints or checks needs no deep optimisation, and compiles twice as fast without it.
# For a page, its size matters more.
function(clearhead_compile_quickly target)
    clearhead_compile_options(${target})
    target_compile_options(${target} PRIVATE $<IF:$<PLATFORM_ID:Emscripten>,-Oz,-O0>)
endfunction()

# Deep optimisation doubles the time that a file takes to compile, and only loops over numbers gain
# from it. The other files of the library are optimised lightly.
function(clearhead_optimise_only_arithmetic target)
    set(arithmetic "/(tensor|ops)/|/(gemm|vector_gemm|packed_product|amx|adam|muon|clip|gradients|beam|sampling)\\.cpp$")
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX "${arithmetic}")
    if(NOT EMSCRIPTEN AND NOT CLEARHEAD_UNITY)  # a file with options of its own joins no unit
        set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release,>:-O1>)
    endif()
endfunction()

# The sources in each of these folders, such as "report|runs", share one unit. They must not have
# private names in common. A third argument names one unit for all of those folders.
function(clearhead_share_units target folders)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        if(source MATCHES "/(${folders})/[^/]*$")
            set(names ${ARGN} ${CMAKE_MATCH_1})
            list(GET names 0 unit)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
        endif()
    endforeach()
endfunction()

# Code for pictures, files and runs spends its build time in the templates of JSON, TOML and fmt.
function(clearhead_compile_by_folder target)
    clearhead_share_units(${target} "report|formats|import|runs|cli")
endfunction()

# A program that needs only a part of the library: clearhead_small_program(NAME PART SOURCES...).
function(clearhead_small_program name part)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE clearhead_arguments ${part})
    clearhead_compile_quickly(${name})
    target_precompile_headers(${name} REUSE_FROM clearhead_arguments)
endfunction()

# A program that uses the whole library: clearhead_program(NAME SOURCES...).
function(clearhead_program name)
    clearhead_small_program(${name} clearhead_library ${ARGN})
endfunction()

# For a build that is made once and never edited: the files of a folder share one unit, and so one
# copy of xtensor's templates. The files of some folders have private names in common, and stay apart.
function(clearhead_compile_folders_together target)
    clearhead_share_units(${target} "tensor|ops|layers" numeric)
    clearhead_share_units(${target} "models|text|decode|train")
    if(CLEARHEAD_SANITIZE)
        # The arithmetic is too slow to run unoptimised, and so cannot use the precompiled header.
        set(numeric ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_numeric_cxx.cxx)
        set_source_files_properties(${numeric} PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
    endif()
endfunction()
