# AddressSanitizer and UBSan for every target, stopping at the first fault.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -g1 -D_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

set(CLEARHEAD_UNITY ON)  # instrumented templates are slow to compile
