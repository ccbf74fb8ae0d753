#include "program/program.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>

#include "clearhead/platform/os.hpp"
#include "clearhead/report/terminal.hpp"

namespace clearhead {
namespace {

bool output_was_lost() {
    return std::ferror(stdout) != 0;
}

int report_lost_output() {
    tell("error: cannot write to standard output: {}", std::strerror(errno));
    return 1;
}

}  // namespace

int run_program(CommandLine& app, int argc, char** argv, const std::function<void()>& body) {
    // With no buffer, a pipe gets each answer at once, and a full disk is noticed at once.
    // (When the disk is full, fmt 12.2 can also write outside the buffer.)
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    try {
        detail::prepare_process(argv);
        if (app.parse(argc, argv)) {
            body();
        }
    } catch (const UsageError& error) {
        tell("error: {} (see --help)", error.what());
        return 2;
    } catch (const std::bad_alloc&) {  // so this message is not formatted
        std::fputs("error: out of memory; try a smaller model, batch or beam, or fewer --threads\n",
                   stderr);
        return 1;
    } catch (const std::exception& error) {
        if (!output_was_lost()) {
            tell("error: {}", error.what());
            return 1;
        }
    }
    return output_was_lost() ? report_lost_output() : 0;
}

}  // namespace clearhead
