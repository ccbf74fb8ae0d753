/// @file
/// The line that shows how training is going.
#pragma once

#include <chrono>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// Where a run stands.
struct ProgressState {
    Size step = 0;                 ///< Steps done.
    Size total_steps = 0;          ///< Steps planned, or 0 if that is not known.
    Size epoch = 0;                ///< Counted from 1, or 0 if the run has no epochs.
    double loss = 0;               ///< Per target token.
    double tokens_per_second = 0;  ///< Target tokens.
    double seconds_left = 0;       ///< Left out if negative or not finite.
    std::string unit = "tokens";   ///< What one target token stands for.
};

/// A length of time as "42s", "3m05s" or "2h07m".
std::string format_duration(double seconds);

/// The state as "step 120/2400  epoch 1  loss 5.213  4310 tokens/s  3m05s left".
std::string format_progress(const ProgressState& state);

/// On a terminal, one line that is rewritten in place. In a log, a plain line every ten seconds.
class ProgressLine {
  public:
    /// Writes to standard error, unless given another stream.
    ProgressLine() : ProgressLine(stderr) {}
    /// Writes to `stream`, which must stay open for as long as the line lives.
    explicit ProgressLine(std::FILE* stream);
    /// Leaves the last state behind as a finished line.
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    /// Cheap enough to call at every step.
    void update(const ProgressState& state);
    /// Prints a line that stays, above the progress line.
    void message(std::string_view line);

  private:
    using Clock = std::chrono::steady_clock;

    void show();
    void write(std::string_view text) noexcept;

    std::FILE* stream_;
    bool terminal_;
    std::string latest_;  // the last state, as text
    bool shown_ = true;   // whether latest_ has been written
    std::optional<Clock::time_point> shown_at_;
};

}  // namespace clearhead
