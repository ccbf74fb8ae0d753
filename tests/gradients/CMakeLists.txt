add_executable(test_gradients gradients.cpp ${PROJECT_SOURCE_DIR}/chapters/12-backpropagation/softmax_rules.cpp)
target_include_directories(test_gradients PRIVATE .. ${PROJECT_SOURCE_DIR}/chapters)
# Naming the archive, not its target, takes Catch2's main function without the float library.
target_link_libraries(test_gradients PRIVATE
    clearhead_double $<TARGET_FILE:clearhead_test_main> Catch2::Catch2)
add_dependencies(test_gradients clearhead_test_main)
clearhead_compile_quickly(test_gradients)
add_test(NAME gradients COMMAND test_gradients)
clearhead_library_test(gradients)
