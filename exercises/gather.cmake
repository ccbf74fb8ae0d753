# cmake -P gather.cmake writes the sources of ./run yours into written/. They are like those of
# splice.cmake, with two differences: each of the reader's functions notes that it has been called,
# and one that is still blank does what the library's does.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/library_text.cmake)

set(blank_line "\n[ \t]*fail\\(\"exercise [^\"]*\"\\);")

# Leaves a file that is already right untouched, so that it is not compiled again.
function(write_unit name text)
    file(WRITE written/next.txt "${text}")
    file(COPY_FILE written/next.txt written/${name}.cpp ONLY_IF_DIFFERENT)
endfunction()

# Lets the reader's definitions in `own` stand in for their namesakes in the variable `library`.
function(stand_in library path)
    foreach(head IN LISTS heads)
        string(REGEX MATCH "[^ ]+$" name "${head}")
        string(REGEX REPLACE "[()]" "[\\0]" pattern "${head}")
        string(REPLACE " " "[ \t\r\n]+" pattern "${pattern}")
        set(pattern "\n[ \t]*${pattern}[ \t]*\\([^;{]*{")
        if(own MATCHES "${pattern}")
            take_out(${library} "${head}")
            string(MAKE_C_IDENTIFIER "${name}" id)
            set(body_${id} "${body}")
            string(REGEX REPLACE "${pattern}" "\\0 CLEARHEAD_NOTE_CALL(\"${name}\");" own "${own}")
        endif()
    endforeach()

    set(done "#line 1 \"${path}\"\n")  # so that the compiler's messages lead to the reader's file
    set(read "")
    while(own MATCHES "${blank_line}")
        set(line "${CMAKE_MATCH_0}")
        string(FIND "${own}" "${line}" start)
        string(LENGTH "${line}" length)
        math(EXPR end "${start} + ${length}")
        string(SUBSTRING "${own}" 0 ${start} before)
        string(SUBSTRING "${own}" ${end} -1 own)
        string(APPEND read "${before}${line}")
        string(REGEX MATCHALL "\n" breaks "${read}")
        list(LENGTH breaks number)
        math(EXPR number "${number} + 1")
        string(REGEX MATCH ".*CLEARHEAD_NOTE_CALL\\(\"([^\"]*)" _ "${read}")  # the nearest above
        string(MAKE_C_IDENTIFIER "${CMAKE_MATCH_1}" id)
        string(APPEND done "${before}\nCLEARHEAD_NOTE_BLANK();\n${body_${id}}\n#line ${number}\n")
    endwhile()
    set(${library} "${${library}}" PARENT_SCOPE)
    set(own "${done}${own}\n" PARENT_SCOPE)
endfunction()

file(GLOB names RELATIVE ${CMAKE_CURRENT_LIST_DIR}/blank ${CMAKE_CURRENT_LIST_DIR}/blank/*.cpp)
set(has_tiles false)
foreach(name IN LISTS names)
    string(SUBSTRING ${name} 0 2 chapter)
    list(APPEND chapters ${chapter})
    set(path "$ENV{CLEARHEAD_EXERCISES}/${name}")
    if(NOT EXISTS "${path}")
        continue()
    endif()
    file(READ "${path}" own)
    string(REGEX REPLACE "^[^\t-~]+" "" own "${own}")  # a byte order mark
    if(name MATCHES "tiles" AND NOT own MATCHES "${blank_line}")
        set(has_tiles true)
    endif()

    # Chapters that share a file of the library, as 3 and 12 do, must share one copy of it.
    read_table(${chapter})
    set(unit ${chapter})
    foreach(source IN LISTS sources)
        if(DEFINED unit_of_${source})
            set(unit ${unit_of_${source}})
        endif()
    endforeach()
    foreach(source IN LISTS sources)
        if(NOT DEFINED unit_of_${source})
            set(unit_of_${source} ${unit})
            append_sources(library_${unit} ${source})
        endif()
    endforeach()
    stand_in(library_${unit} "${path}")
    string(APPEND reader_${unit} "#include \"calls.hpp\"\n${own}")
endforeach()
foreach(chapter IN LISTS chapters)
    write_unit(${chapter} "${library_${chapter}}${reader_${chapter}}")
endforeach()

# plain_paths.cpp stands in for these.
append_sources(fast src/clearhead/ops/packed_linear.cpp src/clearhead/ops/tiled_attention.cpp
    src/clearhead/models/lora.cpp)
take_out(fast "bool runs_packed")
take_out(fast "Tensor exact_attention")
take_out(fast "void LowRankAdapter::merge")
write_unit(rest "${fast}\n#include \"calls.hpp\"\nconst bool clearhead::yours::has_tiles = ${has_tiles};\n")
