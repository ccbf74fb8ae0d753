#include "clearhead/formats/import/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/types.hpp"

namespace clearhead::detail {

Pattern::Pattern(const std::string& source) {
    int error = 0;
    PCRE2_SIZE place = 0;
    code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(),
                              PCRE2_UTF | PCRE2_UCP, &error, &place, nullptr),
                pcre2_code_free);
    require(code_ != nullptr, "the pattern {} has a mistake at byte {}", source, place);
}

std::vector<std::string_view> Pattern::matches(std::string_view text) const {
    const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(
        pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    std::vector<std::string_view> found;
    for (Size start = 0; start < text.size();) {
        const int result = pcre2_match(
            static_cast<const pcre2_code*>(code_.get()), reinterpret_cast<PCRE2_SPTR>(text.data()),
            text.size(), start, start > 0 ? PCRE2_NO_UTF_CHECK : 0, data.get(), nullptr);
        if (result == PCRE2_ERROR_NOMATCH) {
            break;
        }
        require(result >= 0, "the text cannot be cut into words (PCRE2's error {})", result);
        const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(data.get());
        found.push_back(text.substr(ends[0], ends[1] - ends[0]));
        start = ends[1];
    }
    return found;
}

}  // namespace clearhead::detail
