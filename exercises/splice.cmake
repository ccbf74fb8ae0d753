# cmake -Dchapter=NN -P splice.cmake writes NN.cpp: a copy of the library's files without the
# functions that the reader writes, and then the reader's file.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/library_text.cmake)

read_table(${chapter})
append_sources(text ${sources})
foreach(head IN LISTS heads)
    take_out(text "${head}")
endforeach()
file(WRITE ${chapter}.cpp "${text}\n#include \"${chapter}.hpp\"\n")
