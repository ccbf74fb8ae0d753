# The programs that ./run grade needs. The folder N-name builds to build/bin/judge_N.
include(checker/checker.cmake)

clearhead_checker(coursework_checker
    ${PROJECT_SOURCE_DIR}/src/clearhead/train/gradient_check.cpp
    ${PROJECT_SOURCE_DIR}/chapters/12-backpropagation/softmax_rules.cpp)
target_link_libraries(coursework_checker PUBLIC clearhead_all_operations)
add_library(coursework_judge STATIC checker/judge.cpp)
clearhead_use_checker(coursework_judge coursework_checker)

file(GLOB visible_checks CONFIGURE_DEPENDS */checks.cpp)
foreach(checks IN LISTS visible_checks)
    cmake_path(GET checks PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    string(REGEX MATCH "^[0-9]+" number ${name})
    add_library(checks_${number} OBJECT ${checks} ${folder}/hidden.cpp)  # for exercises/ too
    clearhead_use_checker(checks_${number} coursework_checker)
    add_executable(judge_${number} $<TARGET_OBJECTS:checks_${number}>)
    target_link_libraries(judge_${number} PRIVATE coursework_judge clearhead::clearhead)
endforeach()

# Only a handout and the grader compile these files. They are a target so that clang-tidy sees them.
file(GLOB harness ${PROJECT_SOURCE_DIR}/src/tools/coursework/harness.cpp)
add_library(coursework_student OBJECT checker/student.cpp ${harness})
target_link_libraries(coursework_student PRIVATE coursework_checker)
