// Standard C++ cannot ask these questions, and every caller can do without the answers.
#include "clearhead/platform/os.hpp"

namespace clearhead::detail {

bool put_on_disk(std::FILE* file) {
    return std::fflush(file) == 0;
}

Size known_size(std::FILE* /*stream*/) {
    return 0;
}

std::optional<Size> terminal_width(std::FILE* /*stream*/) {
    return std::nullopt;
}

std::filesystem::path program_path() {
    return {};
}

void prepare_process(char** /*argv*/) {}

}  // namespace clearhead::detail
