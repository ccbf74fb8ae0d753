# The fuzzers are a project of their own, because libFuzzer needs clang. tests/fuzz/run builds it.
cmake_minimum_required(VERSION 3.22)
project(clearhead_fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include(../../cmake/dependencies.cmake)

set(library ${CMAKE_CURRENT_SOURCE_DIR}/../../src/clearhead)
include_directories(${library}/..)
link_libraries(clearhead_dependencies)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -gline-tables-only -D_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

# The fuzzer is steered by the branches of these sources alone.
function(steering_library name)
    list(TRANSFORM ARGN PREPEND ${library}/)
    add_library(${name} STATIC ${ARGN})
    target_compile_options(${name} PRIVATE -O1 -fsanitize=fuzzer-no-link)
endfunction()
steering_library(text_readers
    platform/files.cpp platform/reading.cpp platform/replacing.cpp platform/full/characters.cpp
    text/bpe.cpp text/bpe_learning.cpp text/lines.cpp text/mteval.cpp text/tokenizer.cpp
    text/byte_bpe.cpp text/windows.cpp text/word_pieces.cpp text/unicode.cpp text/words.cpp
    text/sentences.cpp formats/records.cpp formats/gzip.cpp formats/headers.cpp
    formats/dialogues.cpp formats/labelled.cpp formats/whole_records.cpp
    formats/pairs.cpp formats/size_check.cpp formats/table.cpp formats/text_files.cpp)
file(GLOB importers CONFIGURE_DEPENDS RELATIVE ${library} ${library}/formats/import/*.cpp)
steering_library(model_readers
    models/config.cpp models/setting.cpp formats/config_json.cpp formats/format.cpp
    formats/model_folder.cpp formats/safetensors.cpp formats/tokenizer_file.cpp formats/weights.cpp
    formats/own_model.cpp formats/base_place.cpp
    formats/adapter_folder.cpp formats/tensor_reader.cpp runs/checkpoint.cpp ${importers})
steering_library(plain_characters platform/plain/characters.cpp platform/plain/utf8.cpp)

# What it takes to build the model that a file describes. One unit reads xtensor's headers once.
file(GLOB core CONFIGURE_DEPENDS
    ${library}/tensor/*.cpp ${library}/ops/*.cpp ${library}/layers/*.cpp ${library}/models/*.cpp)
list(FILTER core EXCLUDE REGEX "/models/(config|setting).cpp$")
add_library(core STATIC ${core} ${library}/train/adam.cpp ${library}/train/optimiser.cpp
    ${library}/platform/threads.cpp ${library}/platform/plain/threads.cpp
    ${library}/platform/plain/gemm.cpp ${library}/platform/packed_product.cpp)
set_target_properties(core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_library(system STATIC ${library}/platform/plain/os.cpp ${library}/platform/full/pipes.cpp)
target_link_libraries(text_readers PUBLIC system)
target_link_libraries(core PUBLIC model_readers)
target_link_libraries(model_readers PUBLIC core text_readers)
# A checkpoint is read into a TrainingState, which comes with the training loop.
file(GLOB training CONFIGURE_DEPENDS ${library}/train/*.cpp)
list(FILTER training EXCLUDE REGEX "/(adam|optimiser).cpp$")
add_library(training STATIC ${training} ${library}/text/batches.cpp ${library}/decode/groups.cpp)
target_link_libraries(training PUBLIC core)

add_executable(fuzz_characters characters.cpp)
target_link_libraries(fuzz_characters PRIVATE plain_characters -fsanitize=fuzzer)
add_executable(fuzz_text text.cpp)
target_link_libraries(fuzz_text PRIVATE text_readers -fsanitize=fuzzer)
add_executable(fuzz_models models.cpp)
target_link_libraries(fuzz_models PRIVATE training model_readers text_readers core -fsanitize=fuzzer)
add_executable(fuzz_published published.cpp)
target_link_libraries(fuzz_published PRIVATE model_readers text_readers core -fsanitize=fuzzer)
target_compile_definitions(fuzz_published PRIVATE TINY_MODELS="${CMAKE_CURRENT_SOURCE_DIR}/../published")
