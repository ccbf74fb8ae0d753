# What ./run exercise, ./run yours and ./run program build. A reader's object file is linked in front
# of the library, so the linker never takes its namesake from there.

set(lenient -Wno-error -Wno-unused -Wno-unused-parameter)

# The script leaves NAME.hpp here, with one line that includes the reader's file.
function(clearhead_compile_yours name)
    clearhead_use_checker(${name} coursework_checker)
    target_compile_options(${name} PRIVATE ${lenient})
endfunction()

# clearhead_link_yours(NAME OBJECTS LIBRARIES...)
function(clearhead_link_yours name objects)
    add_executable(${name} ${objects})
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

file(CONFIGURE OUTPUT program.cpp CONTENT "#include \"program.hpp\"\n")
add_executable(your_program ${CMAKE_CURRENT_BINARY_DIR}/program.cpp)
clearhead_compile_yours(your_program)
target_link_libraries(your_program PRIVATE clearhead::clearhead)
add_executable(your_program_double ${CMAKE_CURRENT_BINARY_DIR}/program.cpp)
target_compile_options(your_program_double PRIVATE -O1)
target_link_libraries(your_program_double PRIVATE clearhead_double_rest)

# A row of the table holds: chapter, exercise, page, checks, library file, start of the definition.
set(table ${CMAKE_CURRENT_SOURCE_DIR}/blank/table.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} chapters)
list(TRANSFORM chapters REPLACE "\t.*" "")
list(REMOVE_DUPLICATES chapters)
foreach(chapter IN LISTS chapters)
    if(NOT TARGET ch${chapter})  # the plain preset stops at chapter 14
        continue()
    endif()
    file(STRINGS ${table} rows REGEX "^${chapter}\t")
    string(REGEX MATCH "checks_[a-z0-9]+" checks "${rows}")
    string(REGEX MATCHALL "src/[^\t]+" sources "${rows}")
    list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
    if(NOT TARGET ${checks})  # no assignment has this exercise
        add_library(${checks} OBJECT checks/ch${chapter}.cpp)
        clearhead_use_checker(${checks} coursework_checker)
    endif()

    add_custom_command(OUTPUT ${chapter}.cpp VERBATIM
        COMMAND ${CMAKE_COMMAND} -Dchapter=${chapter} -P ${CMAKE_CURRENT_SOURCE_DIR}/splice.cmake
        DEPENDS splice.cmake library_text.cmake ${table} ${sources})
    add_library(yours_${chapter} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${chapter}.cpp)
    clearhead_compile_yours(yours_${chapter})

    set(yours $<TARGET_OBJECTS:yours_${chapter}>)
    clearhead_link_yours(your_check${chapter} "${yours};$<TARGET_OBJECTS:${checks}>"
        coursework_judge ch${chapter}_parts)
    clearhead_link_yours(your_ch${chapter} "${yours};$<TARGET_OBJECTS:ch${chapter}>"
        clearhead_arguments ch${chapter}_parts)
    add_dependencies(your_ch${chapter} ch${chapter})
endforeach()

if(NOT TARGET clearhead)  # the plain preset has no command
    return()
endif()

# Everything that the reader has written. A real model needs it optimised.
list(TRANSFORM chapters REPLACE ".+" "${CMAKE_CURRENT_BINARY_DIR}/written/\\0.cpp" OUTPUT_VARIABLE written)
list(APPEND written ${CMAKE_CURRENT_BINARY_DIR}/written/rest.cpp)
add_custom_target(gather_yours BYPRODUCTS ${written} VERBATIM
    COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/gather.cmake
    COMMENT "Gathering your functions")
add_library(your_functions OBJECT ${written} calls.cpp plain_paths.cpp)
add_dependencies(your_functions gather_yours)
clearhead_compile_options(your_functions)
target_compile_options(your_functions PRIVATE -O2 ${lenient})
target_compile_definitions(your_functions PRIVATE XTENSOR_ENABLE_ASSERT _GLIBCXX_ASSERTIONS)
target_include_directories(your_functions PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(your_functions PRIVATE clearhead_dependencies)
target_precompile_headers(your_functions PRIVATE ${clearhead_common_headers})

set(yours $<TARGET_OBJECTS:your_functions>)
clearhead_link_yours(your_clearhead "${yours};$<TARGET_OBJECTS:clearhead>"
    clearhead_arguments clearhead_mpi clearhead_library)
add_dependencies(your_clearhead clearhead)
clearhead_link_yours(your_program_on_yours "${yours};$<TARGET_OBJECTS:your_program>" clearhead_library)
add_dependencies(your_program_on_yours your_program)
