// The program of ./run exercise. It supervises a copy of itself that was linked
// with a reader's file: judge_N PROGRAM EXERCISE SEED prints a status, and then the explanation.
#include <cstdio>
#include <string>
#include <vector>

#include "checker/supervise.hpp"
#include "clearhead/tensor/error.hpp"

int main(int argc, char** argv) try {
    using namespace clearhead::coursework;
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (!serve_supervisor(arguments)) {
        clearhead::require(arguments.size() == 3, "./run exercise starts this program");
        const Verdict verdict = supervise(arguments[0], arguments[1], std::stoull(arguments[2]));
        fmt::print("{}\n", verdict.status);
        std::fputs(verdict.explanation.c_str(), stdout);
    }
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
}
