#include "clearhead/report/terminal.hpp"

#include <cstdio>
#include <string>

#include "clearhead/platform/os.hpp"
#include "clearhead/report/labels.hpp"

namespace clearhead {
namespace {

std::string without_controls(std::string_view text) {
    std::string clean;
    for (Size end = 0; (end = text.find_first_of("\t\n\r")) != text.npos;) {
        clean += displayable(text.substr(0, end));
        if (text[end] != '\r') {  // which would let the rest of a line hide its beginning
            clean += text[end];
        }
        text.remove_prefix(end + 1);
    }
    return clean + displayable(text);
}

}  // namespace

void print_text(std::string_view text) {
    fmt::print("{}", detail::terminal_width(stdout) ? without_controls(text) : std::string(text));
}

void tell_line(std::string_view line) {
    std::fputs((without_controls(line) + "\n").c_str(), stderr);
}

}  // namespace clearhead
