# cmake -Dchapter=NN -P splice.cmake writes NN.cpp: a copy of the library's files without the
# functions that the reader writes, and then the reader's file.
cmake_minimum_required(VERSION 3.22)

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/blank/table.tsv rows REGEX "^${chapter}\t")
string(REGEX MATCHALL "src/[^\t]+" sources "${rows}")
list(REMOVE_DUPLICATES sources)
set(text "")
foreach(source IN LISTS sources)
    file(READ ${CMAKE_CURRENT_LIST_DIR}/../${source} part)
    string(APPEND text "${part}")
endforeach()

list(TRANSFORM rows REPLACE ".*\t" "" OUTPUT_VARIABLE heads)
foreach(head IN LISTS heads)
    # clang-format starts a definition in the first column, and ends it with a brace there.
    string(FIND "${text}" "\n${head}(" start)
    if(start EQUAL -1)
        message(FATAL_ERROR "no line of ${sources} starts with '${head}('; has it been changed?")
    endif()
    string(SUBSTRING "${text}" 0 ${start} before)
    string(SUBSTRING "${text}" ${start} -1 rest)
    if(NOT head MATCHES "::")  # a member is declared by its class, and the rest must be here
        string(REGEX MATCH "^[^{]*" signature "${rest}")
        string(APPEND before "${signature};")
    endif()
    string(FIND "${rest}" "\n}\n" end)
    math(EXPR end "${end} + 2")
    string(SUBSTRING "${rest}" ${end} -1 after)
    set(text "${before}${after}")
endforeach()
file(WRITE ${chapter}.cpp "${text}\n#include \"${chapter}.hpp\"\n")
