# Sources that a chapter's program and its tests share: clearhead_parts(NAME NEEDS SOURCES...).
function(clearhead_parts name needs)
    if(ARGN)
        add_library(${name} STATIC ${ARGN})
        target_link_libraries(${name} PUBLIC ${needs} PRIVATE clearhead_arguments)
        target_precompile_headers(${name} REUSE_FROM clearhead_arguments)
        target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
        clearhead_compile_quickly(${name})
    else()
        add_library(${name} INTERFACE)
        target_link_libraries(${name} INTERFACE ${needs})
    endif()
endfunction()

# Chapters 1 to 4 need only the operations, those up to 14 only the core, and the rest everything.
set(first common/example.cpp common/input.cpp common/numbers.cpp)
set(second common/feed_forward.cpp common/json_matrix.cpp common/parameter_table.cpp
    common/table_model.cpp)
file(GLOB rest CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} common/*.cpp)
list(REMOVE_ITEM rest ${first} ${second})
clearhead_parts(chapters_first clearhead_first_steps ${first})
clearhead_parts(chapters_second "chapters_first;clearhead_core_and_report" ${second})
if(NOT CLEARHEAD_PLAIN)
    clearhead_parts(chapters_common "chapters_second;clearhead_library" ${rest})
endif()

# The folder NN-name builds to build/bin/chNN.
file(GLOB chapter_mains CONFIGURE_DEPENDS */main.cpp)
foreach(main IN LISTS chapter_mains)
    cmake_path(GET main PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    string(SUBSTRING ${name} 0 2 number)
    if(number LESS_EQUAL 4)
        set(needs chapters_first)
    elseif(number LESS_EQUAL 14)
        set(needs chapters_second)
    elseif(CLEARHEAD_PLAIN)
        return()
    else()
        set(needs chapters_common)
    endif()
    file(GLOB parts CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(REMOVE_ITEM parts ${main})
    clearhead_parts(ch${number}_parts ${needs} ${parts})
    clearhead_small_program(ch${number} ch${number}_parts ${main})
endforeach()

target_link_libraries(ch22_parts PUBLIC ch21_parts)  # the tasks
target_link_libraries(ch27_parts PUBLIC ch13_parts)  # chapter 27 shares out chapter 13's batch
target_link_libraries(ch33_parts PUBLIC ch22_parts)  # the measuring
target_link_libraries(ch40_parts PUBLIC ch29_parts)  # the text, and its score

# Chapter 26 times these against the library, so they are optimised as it is.
set_source_files_properties(26-speed/alternatives.cpp PROPERTIES
    COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
