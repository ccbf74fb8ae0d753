/// @file
/// Regular expressions that know Unicode, from PCRE2, or in a page from the browser.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clearhead::detail {

/// A pattern that matches no empty text. Threads may share one.
class Pattern {
  public:
    explicit Pattern(const std::string& source);

    /// The matches in a text of valid UTF-8, from left to right.
    std::vector<std::string_view> matches(std::string_view text) const;

    /// The text with each match replaced by what `change` makes of it.
    std::string replaced(std::string_view text,
                         const std::function<std::string(std::string_view)>& change) const {
        std::string result;
        const char* copied = text.data();
        for (const std::string_view match : matches(text)) {
            result.append(copied, match.data()).append(change(match));
            copied = match.data() + match.size();
        }
        return result.append(copied, text.data() + text.size());
    }

  private:
    std::shared_ptr<void> code_;
};

}  // namespace clearhead::detail
