#include "cli/notes.hpp"

#include <fmt/format.h>

#include "clearhead/decode/doubts.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead::cli {

void Notes::consider(Size number, const std::string& line, const Translation& translation) {
    if (translation.cut) {
        tell("note: line {}: the translation was cut off; --max-tokens allows up to {}", number,
             translator_.model.config().max_length);
    }
    const std::string unseen =
        told_of_characters_ ? "" : unseen_character(translator_.model.experience, line);
    if (!unseen.empty()) {
        told_of_characters_ = true;
        tell(
            "note: line {} has a character that training never saw ({}), so words "
            "may be invented",
            number, printable(unseen));
    }
}

}  // namespace clearhead::cli
