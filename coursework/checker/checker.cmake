# What the student's checker and the teacher's judge share.

set(checker_folder ${CMAKE_CURRENT_LIST_DIR})

# Quickly, but not at -O0, where xt::log does not compile for AVX-512 (g++ 12 with xsimd 8).
function(clearhead_compile_checks name)
    clearhead_compile_options(${name})
    target_compile_options(${name} PRIVATE -Og)
endfunction()

# clearhead_checker(NAME SOURCES...) makes a library of the checker and any further sources.
# Whatever links it is compiled alike: quickly, and with every index checked.
function(clearhead_checker name)
    add_library(${name} STATIC ${checker_folder}/check.cpp ${checker_folder}/verdict.cpp
        ${checker_folder}/supervise.cpp ${ARGN})
    target_include_directories(${name} PUBLIC
        ${checker_folder}/.. ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/chapters)
    target_compile_definitions(${name} PUBLIC XTENSOR_ENABLE_ASSERT _GLIBCXX_ASSERTIONS
        CLEARHEAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name} PUBLIC clearhead_dependencies)
    target_precompile_headers(${name} PRIVATE
        ${PROJECT_SOURCE_DIR}/src/clearhead/tensor/xtensor.hpp <fmt/format.h> <filesystem>)
    clearhead_compile_checks(${name})
endfunction()

# Links the target with the checker, and compiles it alike.
function(clearhead_use_checker name checker)
    target_link_libraries(${name} PRIVATE ${checker})
    target_precompile_headers(${name} REUSE_FROM ${checker})
    clearhead_compile_checks(${name})
endfunction()
