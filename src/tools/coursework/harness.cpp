// The main function of a student's program under the grader. Standard input gives it a password, an
// exercise, a seed and the number of an open file. Only what it writes there after that password
// counts, so a verdict that the student's code prints or writes earns nothing.
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <string>

#include "checker/verdict.hpp"

namespace {

struct Order {
    std::array<char, 64> password;
    std::array<char, 64> exercise;
    unsigned long long seed;
    int file;
} order;

void report(const char* status, const char* explanation) {
    dprintf(order.file, "%s%s\n%s%s", order.password.data(), status, explanation,
            order.password.data());
}

/// Runs before any initialiser in the student's file could read the password.
__attribute__((constructor(101))) void take_order() {
    std::array<char, 256> line{};
    if (read(STDIN_FILENO, line.data(), line.size() - 1) > 0 &&
        std::sscanf(line.data(), "%63s %63s %llu %d", order.password.data(), order.exercise.data(),
                    &order.seed, &order.file) == 4) {
        std::setvbuf(stdout, nullptr, _IONBF, 0);  // so that a crash loses nothing that was printed
        report("running", "");
    }
}

}  // namespace

int main() {
    const auto [status, explanation] = clearhead::coursework::run_checks(
        order.exercise.data(), order.seed,
        [](const std::string& check) { report("running", check.c_str()); });
    report(status.c_str(), explanation.c_str());
}
