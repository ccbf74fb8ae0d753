if(CLEARHEAD_PLAIN)  # version 2 is a single header
    find_path(Catch2_HEADERS catch2/catch.hpp)
endif()
if(Catch2_HEADERS)
    add_library(Catch2::Catch2 INTERFACE IMPORTED)
    target_include_directories(Catch2::Catch2 INTERFACE ${Catch2_HEADERS})
else()
    find_package(Catch2 REQUIRED)
endif()

# Catch2's main function, and the precompiled header that every test program shares.
add_library(clearhead_test_main STATIC support/main.cpp support/support.cpp)
target_link_libraries(clearhead_test_main PUBLIC clearhead::clearhead Catch2::Catch2)
target_include_directories(clearhead_test_main PUBLIC . ${PROJECT_SOURCE_DIR}/chapters)
target_compile_definitions(clearhead_test_main PUBLIC
    CLEARHEAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLEARHEAD_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
target_precompile_headers(clearhead_test_main PRIVATE
    support/catch.hpp ${PROJECT_SOURCE_DIR}/src/clearhead/tensor/xtensor.hpp <fmt/format.h>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
clearhead_compile_quickly(clearhead_test_main)

# Under the sanitizers, the cases that run a program are left out, so that none has to be built.
if(CLEARHEAD_SANITIZE)
    set(cases "~*program*")
endif()

# clearhead_test(NAME SOURCES...) builds build/bin/test_NAME and gives it to CTest as NAME.
function(clearhead_test name)
    add_executable(test_${name} ${ARGN})
    target_link_libraries(test_${name} PRIVATE clearhead_test_main)
    target_precompile_headers(test_${name} REUSE_FROM clearhead_test_main)
    clearhead_compile_quickly(test_${name})
    add_test(NAME ${name} COMMAND test_${name} ${cases})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

# What the sanitize preset builds and runs: the library's own tests, and the chapters' tests of its
# operations, layers, tokenisers and decoding. More would take too long to compile.
add_custom_target(library_tests)
set(library_chapters ch03 ch04 ch05 ch06 ch07 ch10 ch11 ch13 ch15 ch17)
function(clearhead_library_test name)
    add_dependencies(library_tests test_${name})
    set_tests_properties(${name} PROPERTIES LABELS library)
endfunction()

# One test program a file, so that working on one chapter rebuilds one chapter.
file(GLOB test_sources CONFIGURE_DEPENDS chapters/*.cpp library/*.cpp cli/*.cpp)
if(CLEARHEAD_PLAIN)
    list(FILTER test_sources INCLUDE REGEX "/(ch0.|ch1[0-4]|products|packed|probes|mechanisms|cache).cpp$")
endif()
foreach(source IN LISTS test_sources)
    cmake_path(GET source STEM name)
    clearhead_test(${name} ${source})
    if(TARGET ${name}_parts)  # a chapter's tests use its examples and run its program
        target_link_libraries(test_${name} PRIVATE ${name}_parts)
        if(NOT CLEARHEAD_SANITIZE)
            add_dependencies(test_${name} ${name})
        endif()
    elseif(source MATCHES "/cli/[^/]*$")
        add_dependencies(test_${name} clearhead)
    endif()
    if(name IN_LIST library_chapters
       OR (source MATCHES "/library/[^/]*$" AND NOT name STREQUAL "captions"))  # a tool's test
        clearhead_library_test(${name})
    endif()
endforeach()
# The example in docs/extending.md, which also shows that the core needs nothing else.
add_executable(extend ../examples/extend/main.cpp)
target_link_libraries(extend PRIVATE clearhead::core)
clearhead_compile_quickly(extend)
add_test(NAME extend COMMAND extend)
set_tests_properties(extend PROPERTIES PASS_REGULAR_EXPRESSION "has halved.* weight of 1\\.")
# The page "Your first program".
clearhead_small_program(first_hello clearhead_first_steps ../examples/first-program/hello.cpp)
clearhead_small_program(first_sort clearhead::core ../examples/first-program/sort.cpp)
add_test(NAME first_program COMMAND first_sort)
set_tests_properties(first_program PROPERTIES PASS_REGULAR_EXPRESSION "Trained, .* becomes 113459")

add_subdirectory(gradients)
clearhead_program(gemm_peak bench/gemm_peak.cpp ../chapters/common/timing.cpp)
target_include_directories(gemm_peak PRIVATE ../chapters)
if(CLEARHEAD_PLAIN)
    return()
endif()

# The layer in docs/extending.md.
clearhead_program(experts ../examples/extend/experts.cpp)
add_test(NAME experts COMMAND experts)
set_tests_properties(experts PROPERTIES PASS_REGULAR_EXPRESSION "are right, and the loss is 0\\.[01]")

foreach(name model llama)
    add_executable(whole_${name} ../examples/whole-${name}/main.cpp)
    target_link_libraries(whole_${name} PRIVATE clearhead::clearhead)
    clearhead_compile_options(whole_${name})
    target_compile_options(whole_${name} PRIVATE -O1)
    add_dependencies(test_whole_model whole_${name})
endforeach()

add_dependencies(test_captions make_captions)
add_dependencies(test_live live)
if(NOT CLEARHEAD_SANITIZE)
    add_dependencies(test_family clearhead)
endif()

add_subdirectory(mpi)
