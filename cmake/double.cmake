# Finite differences need more digits than a float has, so the library can be built a second time
# with Real = double. The two builds define the same names and must never meet in one program.

# clearhead_double_library(NAME PATTERNS...) takes the files that the last one did not.
function(clearhead_double_library name)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/clearhead/)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    list(REMOVE_ITEM sources "" ${in_double})
    set(in_double ${sources} PARENT_SCOPE)
    list(FILTER sources EXCLUDE REGEX "/(full/(gemm|amx|vector_gemm|threads)|data_folder)\\.cpp$")
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_compile_definitions(${name} PUBLIC CLEARHEAD_DOUBLE)
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${name} PUBLIC clearhead_dependencies)
    clearhead_compile_options(${name})
    target_compile_options(${name} PRIVATE -O1)  # a check runs thousands of forward passes
    if(CLEARHEAD_SANITIZE)  # without AVX-512, xsimd's exp(−∞) casts its argument and drops the result
        target_compile_options(${name} PRIVATE -fno-sanitize=float-cast-overflow)
    endif()
endfunction()

# What the gradient tests need, as one unit that reads xtensor's headers once.
clearhead_double_library(clearhead_double
    tensor/*.cpp ops/*.cpp layers/*.cpp models/*.cpp platform/plain/gemm.cpp train/gradient_check.cpp
    platform/packed_product.cpp platform/threads.cpp platform/plain/threads.cpp)
set_target_properties(clearhead_double PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# What ./run program --double has besides: training, decoding, printing and files of weights.
clearhead_double_library(clearhead_double_rest
    platform/*.cpp platform/full/*.cpp text/*.cpp decode/*.cpp train/*.cpp
    report/labels.cpp report/print.cpp report/terminal.cpp
    formats/gzip.cpp formats/size_check.cpp
    formats/safetensors.cpp formats/tensor_reader.cpp formats/weights.cpp)
target_precompile_headers(clearhead_double_rest PRIVATE ${clearhead_common_headers})
target_link_libraries(clearhead_double_rest PUBLIC clearhead_double)
