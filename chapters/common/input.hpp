/// @file
/// The arguments by which a reader gives a chapter program their own words or numbers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clearhead/report/labels.hpp"
#include "clearhead/tensor/tensor.hpp"
#include "program/program.hpp"

namespace clearhead::example {

/// A matrix X with a name for each row.
struct Input {
    Labels words;  ///< The words, or "x1", "x2", ... if the reader gave numbers.
    Tensor x;      ///< [words, d_model]
};

/// Declares `WORDS...` and `--x NUMBERS`, and turns whichever was given into X.
class InputOptions {
  public:
    /// `app` writes into this object when it parses, so the object cannot be copied.
    explicit InputOptions(CommandLine& app, const std::string& default_words = "Thinking Machines");
    InputOptions(const InputOptions&) = delete;
    InputOptions& operator=(const InputOptions&) = delete;

    /// Call this after the arguments have been parsed.
    Input read() const;

  private:
    std::vector<std::string> words_;
    std::optional<std::string> numbers_;
};

}  // namespace clearhead::example
