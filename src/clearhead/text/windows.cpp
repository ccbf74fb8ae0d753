#include "clearhead/text/windows.hpp"

#include <algorithm>
#include <numbers>
#include <string>
#include <utility>

#include "clearhead/text/unicode.hpp"

namespace clearhead {

Size total_bytes(const Lines& texts) {
    Size bytes = 0;
    for (const std::string& text : texts) {
        bytes += text.size();
    }
    return bytes;
}

Documents hold_out(Lines documents) {
    Lines held;
    for (Size wanted = std::min<Size>(total_bytes(documents) / 20, 50000); wanted > 0;) {
        std::string& last = documents.back();
        const Size cut = whole_characters(
            std::string_view(last).substr(0, last.size() - std::min(wanted, last.size())));
        held.insert(held.begin(), last.substr(cut));
        wanted -= std::min(wanted, held.front().size());
        last.resize(cut);
        if (last.empty()) {
            documents.pop_back();
        }
    }
    return {{Lines(documents.size()), std::move(documents)}, {Lines(held.size()), std::move(held)}};
}

Examples windows(const Lines& documents, const Tokenizer& tokenizer, Size length) {
    Examples examples;
    for (const std::string& document : documents) {
        for (const TokenId id : tokenizer.closed(tokenizer.encode(document))) {
            if (examples.empty() || examples.back().target.size() == length) {
                examples.emplace_back();
            }
            examples.back().target.push_back(id);
        }
    }
    return examples;
}

double bits_per_byte(double total_loss, Size bytes) {
    return total_loss / std::numbers::ln2 / static_cast<double>(bytes);
}

}  // namespace clearhead
