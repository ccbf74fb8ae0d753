// The answers of Linux and macOS.
#include "clearhead/platform/os.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "clearhead/platform/memory_cap.hpp"

namespace clearhead::detail {

bool put_on_disk(std::FILE* file) {
    return fsync(fileno(file)) == 0;
}

Size known_size(std::FILE* stream) {
    struct stat facts {};
    const bool known = fstat(fileno(stream), &facts) == 0 && S_ISREG(facts.st_mode);
    return known ? static_cast<Size>(facts.st_size) : 0;
}

std::optional<Size> terminal_width(std::FILE* stream) {
    if (isatty(fileno(stream)) == 0) {
        return std::nullopt;
    }
    winsize size{};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

std::filesystem::path program_path() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

void prepare_process(char** argv) {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) == -1) {
            open("/dev/null", O_RDONLY);  // takes the lowest free number; writing still fails
        }
    }
    std::signal(SIGXFSZ, SIG_IGN);  // a file over `ulimit -f` is then an error like a full disk
    restart_without_blas_threads(argv);
    reserve_blas_buffers(1);
}

}  // namespace clearhead::detail
