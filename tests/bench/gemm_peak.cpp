// The most arithmetic that our product delivers on this machine, which no training step can beat.
#include <fmt/format.h>

#include "clearhead/platform/threads.hpp"
#include "common/timing.hpp"
#include "program/program.hpp"

using namespace clearhead;

int main(int argc, char** argv) {
    CommandLine app("Prints the peak speed of matrix products, in GFLOP/s.");
    Size threads = 0;
    app.add_option("--threads", threads, "Threads (default: all cores)").within(0, 1024);
    return run_program(app, argc, argv, [&] {
        fmt::print("{:.1f}\n", example::peak_gflops(thread_count(threads)));
    });
}
