#include "common/own_process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "clearhead/tensor/error.hpp"

namespace clearhead::example {
namespace {

/// The child's whole life. It must not return, or it would go on to run its parent's program.
[[noreturn]] void report_and_exit(const std::function<Trial()>& trial, int pipe_end) {
    try {
        const Trial result = trial();
        _exit(write(pipe_end, &result, sizeof result) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    } catch (const std::exception& error) {
        fmt::print(stderr, "error: {}\n", error.what());
        _exit(EXIT_FAILURE);
    } catch (...) {
        _exit(EXIT_FAILURE);
    }
}

}  // namespace

Trial in_own_process(const std::function<Trial()>& trial) {
    std::array<int, 2> ends{};  // to read, and to write
    require(pipe(ends.data()) == 0, "cannot open a pipe to a trial");
    const pid_t child = fork();
    if (child == 0) {
        report_and_exit(trial, ends[1]);
    }
    require(child > 0,
            "cannot start a process for a trial, as a page never can; this needs a laptop");
    close(ends[1]);
    Trial result;
    const ssize_t received = read(ends[0], &result, sizeof result);
    close(ends[0]);
    waitpid(child, nullptr, 0);
    require(received == static_cast<ssize_t>(sizeof result), "a trial ended without a result");
    return result;
}

}  // namespace clearhead::example
