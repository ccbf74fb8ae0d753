#include "clearhead/text/windows.hpp"

#include <numbers>
#include <string>

namespace clearhead {

Size total_bytes(const Lines& texts) {
    Size bytes = 0;
    for (const std::string& text : texts) {
        bytes += text.size();
    }
    return bytes;
}

std::vector<std::string_view> split_documents(std::string_view text) {
    constexpr std::string_view marker = "<|endoftext|>";
    std::vector<std::string_view> documents;
    for (Size end = 0; (end = text.find(marker)) != text.npos;) {
        documents.push_back(text.substr(0, end));
        text.remove_prefix(end + marker.size());
        text.remove_prefix(text.starts_with('\n') ? 1 : 0);
    }
    documents.push_back(text);
    return documents;
}

Examples windows(const Lines& documents, const Tokenizer& tokenizer, Size length) {
    Examples examples;
    for (const std::string& document : documents) {
        for (const TokenId id : tokenizer.closed(tokenizer.read_raw(document))) {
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
