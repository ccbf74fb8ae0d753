file(GLOB sources CONFIGURE_DEPENDS *.cpp)
clearhead_program(live ${sources} ../cli/notes.cpp)
target_link_libraries(live PRIVATE ch05_parts ch14_parts ch17_parts ch31_parts ch38_parts)

if(NOT EMSCRIPTEN)  # never built here, but clang-tidy learns of them in this way
    file(GLOB sources CONFIGURE_DEPENDS browser/*.cpp)
    add_library(clearhead_browser OBJECT EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(clearhead_browser PRIVATE clearhead_library)
endif()
