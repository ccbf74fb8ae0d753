# The checker, build/bin/check. It compiles its own copy of just the files that it needs, with
# little optimisation, so that checking never waits for the whole library.
include(checker/checker.cmake)

set(needed
{{sources}})
list(TRANSFORM needed PREPEND ${PROJECT_SOURCE_DIR}/)
clearhead_checker(checked_library ${needed})
set_source_files_properties(${needed} PROPERTIES
    COMPILE_DEFINITIONS CLEARHEAD_DATA_DIR="${PROJECT_SOURCE_DIR}/data")
add_executable(check checker/student.cpp checks.cpp)
clearhead_use_checker(check checked_library)
add_test(NAME exercises COMMAND check)

# A function that is still to be written uses neither its arguments nor its helpers.
set(yours
{{files}})
list(TRANSFORM yours PREPEND ${PROJECT_SOURCE_DIR}/)
set_source_files_properties(${yours} DIRECTORY . ${PROJECT_SOURCE_DIR}/src PROPERTIES
    COMPILE_OPTIONS "-Wno-unused;-Wno-unused-parameter")
