# Each source is compiled once, in one of a few groups. The archives below hold different groups, so
# that a chapter waits only for what it uses.

# clearhead_objects(NAME PATTERNS...) makes a group of the files that no earlier group has taken.
function(clearhead_objects name)
    list(TRANSFORM ARGN PREPEND clearhead/)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    list(REMOVE_ITEM sources "" ${taken})
    set(taken ${taken} ${sources} PARENT_SCOPE)
    add_library(clearhead_${name} OBJECT ${sources})
    target_include_directories(clearhead_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(clearhead_${name} PRIVATE clearhead_dependencies)
    clearhead_compile_options(clearhead_${name})
    # Inside a project that has chosen no build type: unoptimised xtensor is too slow to use.
    target_compile_options(clearhead_${name} PRIVATE $<$<CONFIG:>:-O3>)
    if(name STREQUAL "first")
        target_precompile_headers(clearhead_${name} PRIVATE ${clearhead_common_headers})
    else()
        target_precompile_headers(clearhead_${name} REUSE_FROM clearhead_first)
    endif()
    if(CLEARHEAD_UNITY)
        clearhead_compile_folders_together(clearhead_${name})
    endif()
endfunction()

# clearhead_archive(TARGET FILE_NAME DEPENDENCIES GROUPS...)
function(clearhead_archive target file dependencies)
    list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_OBJECTS:clearhead_\\1>")
    add_library(${target} STATIC ${ARGN})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_link_libraries(${target} PUBLIC ${dependencies})
endfunction()

# clearhead_leave_out(NAME REGEX) takes files out of a group.
function(clearhead_leave_out name regex)
    get_target_property(sources clearhead_${name} SOURCES)
    list(FILTER sources EXCLUDE REGEX ${regex})
    set_target_properties(clearhead_${name} PROPERTIES SOURCES "${sources}")
endfunction()

set(platform platform/full/*.cpp)
set(data_folder ${PROJECT_SOURCE_DIR}/data)
if(EMSCRIPTEN)
    set(platform platform/plain/*.cpp ../web/browser/*.cpp)
    set(data_folder data)
elseif(CLEARHEAD_PLAIN)
    set(platform platform/plain/*.cpp)
endif()
set(first_operations attention embed linear mask softmax)
list(TRANSFORM first_operations REPLACE "(.+)" "ops/\\1.cpp")
clearhead_objects(first platform/*.cpp ${platform} tensor/*.cpp ${first_operations})
clearhead_objects(operations ops/*.cpp)
clearhead_objects(models layers/*.cpp models/*.cpp text/*.cpp decode/*.cpp train/*.cpp)
clearhead_objects(printing report/labels.cpp report/print.cpp report/terminal.cpp)
clearhead_objects(pictures report/*.cpp)
include(clearhead/report/viewer/embed.cmake)
clearhead_embed_viewer(clearhead_pictures)
set_source_files_properties(clearhead/platform/data_folder.cpp PROPERTIES
    COMPILE_DEFINITIONS CLEARHEAD_DATA_DIR="${data_folder}")

clearhead_archive(clearhead_core clearhead-core clearhead_core_dependencies first operations models)
clearhead_archive(clearhead_first_steps first-steps clearhead_dependencies first printing)
clearhead_archive(clearhead_all_operations all-operations clearhead_dependencies first operations printing)
set_target_properties(clearhead_all_operations PROPERTIES EXCLUDE_FROM_ALL ON)  # for the exercises
set(groups first operations models printing pictures)
clearhead_archive(clearhead_core_and_report core-and-report clearhead_dependencies ${groups})
if(NOT CLEARHEAD_PLAIN)
    clearhead_objects(files formats/*.cpp formats/import/*.cpp runs/*.cpp)
    list(APPEND groups files)
endif()
if(EMSCRIPTEN)  # web/browser stands in for these
    clearhead_leave_out(first "/plain/(characters|threads).cpp$")
    clearhead_leave_out(files "/(gzip|pattern).cpp$")
endif()
foreach(group first operations models printing)
    clearhead_optimise_only_arithmetic(clearhead_${group})
endforeach()
if(NOT CLEARHEAD_PLAIN AND NOT EMSCRIPTEN)
    foreach(group pictures files)
        clearhead_compile_by_folder(clearhead_${group})
        target_compile_options(clearhead_${group} PRIVATE $<$<CONFIG:Release,>:-O1>)
    endforeach()
    set_source_files_properties(  # these two convert every weight of a model
        clearhead/formats/tensor_reader.cpp clearhead/formats/import/their_weights.cpp
        PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release,>:-O3>)
else()
    clearhead_optimise_only_arithmetic(clearhead_pictures)
endif()
clearhead_archive(clearhead_library clearhead clearhead_dependencies ${groups})
add_library(clearhead::core ALIAS clearhead_core)
add_library(clearhead::clearhead ALIAS clearhead_library)

# Every program reads its arguments with these, and shares this target's precompiled header.
add_library(clearhead_arguments STATIC program/program.cpp program/command_line.cpp)
target_link_libraries(clearhead_arguments PUBLIC clearhead_first_steps $<TARGET_NAME_IF_EXISTS:CLI11::CLI11>)
target_precompile_headers(clearhead_arguments PRIVATE ${clearhead_common_headers})
set_source_files_properties(program/command_line.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
clearhead_compile_quickly(clearhead_arguments)

if(CLEARHEAD_PLAIN OR EMSCRIPTEN)
    return()
endif()

add_subdirectory(mpi)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
clearhead_program(clearhead ${command_sources})
clearhead_compile_by_folder(clearhead)
target_link_libraries(clearhead PRIVATE clearhead_mpi)
# Attention makes many small aligned matrices, at which tcmalloc is quicker than GNU's malloc.
include(CheckLinkerFlag)
check_linker_flag(CXX -l:libtcmalloc_minimal.so.4 CLEARHEAD_HAS_TCMALLOC)
if(CLEARHEAD_HAS_TCMALLOC AND NOT CLEARHEAD_SANITIZE)
    target_link_libraries(clearhead PRIVATE -l:libtcmalloc_minimal.so.4)
endif()
add_dependencies(clearhead clearhead_core)  # so that building the command is enough to install
set_source_files_properties(cli/main.cpp PROPERTIES
    COMPILE_DEFINITIONS CLEARHEAD_VERSION="${PROJECT_VERSION}")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT CLEARHEAD_INSTALL)  # another project wants the library
    set_target_properties(clearhead clearhead_arguments clearhead_mpi PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Each folder under tools/ is one authoring program.
if(CLEARHEAD_BOOK)
    file(GLOB tool_mains CONFIGURE_DEPENDS tools/*/main.cpp)
    foreach(main IN LISTS tool_mains)
        cmake_path(GET main PARENT_PATH folder)
        cmake_path(GET folder FILENAME name)
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        clearhead_program(${name} ${sources})
    endforeach()
endif()
