#include "clearhead/train/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clearhead/platform/os.hpp"

namespace clearhead {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";
constexpr std::chrono::milliseconds terminal_pause{100};
constexpr std::chrono::milliseconds log_pause{10'000};

/// A line that wraps cannot be rewritten in place, so it is cut to the terminal's width.
std::string_view cut_to_fit(std::string_view line, std::FILE* terminal) {
    const Size width = detail::terminal_width(terminal).value_or(0);
    return width > 0 ? line.substr(0, width - 1) : line;
}

}  // namespace

std::string format_duration(double seconds) {
    const long whole = std::lround(std::max(0.0, seconds));
    if (whole < 60) {
        return fmt::format("{}s", whole);
    }
    if (whole < 3600) {
        return fmt::format("{}m{:02}s", whole / 60, whole % 60);
    }
    return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string format_progress(const ProgressState& state) {
    std::string text = fmt::format("step {}", state.step);
    if (state.total_steps > 0) {
        text += fmt::format("/{}", state.total_steps);
    }
    if (state.epoch > 0) {
        text += fmt::format("  epoch {}", state.epoch);
    }
    text +=
        fmt::format("  loss {:.3f}  {:.0f} {}/s", state.loss, state.tokens_per_second, state.unit);
    if (std::isfinite(state.seconds_left) && state.seconds_left >= 0) {
        text += fmt::format("  {} left", format_duration(state.seconds_left));
    }
    return text;
}

ProgressLine::ProgressLine(std::FILE* stream)
    : stream_(stream), terminal_(detail::terminal_width(stream).has_value()) {}

ProgressLine::~ProgressLine() {
    if (!shown_) {
        show();
    }
    if (terminal_ && !latest_.empty()) {
        write("\n");
    }
}

void ProgressLine::update(const ProgressState& state) {
    latest_ = format_progress(state);
    shown_ = false;
    if (!shown_at_ || Clock::now() - *shown_at_ >= (terminal_ ? terminal_pause : log_pause)) {
        show();
    }
}

void ProgressLine::message(std::string_view line) {
    write(fmt::format("{}{}\n", terminal_ ? wipe_line : "", line));
    if (terminal_ && !latest_.empty()) {
        show();
    }
}

void ProgressLine::show() {
    if (terminal_) {
        write(wipe_line);
        write(cut_to_fit(latest_, stream_));
    } else {
        write(latest_);
        write("\n");
    }
    shown_ = true;
    shown_at_ = Clock::now();
}

/// A log that cannot be written is no reason to stop training, so failures are ignored.
void ProgressLine::write(std::string_view text) noexcept {
    std::fwrite(text.data(), 1, text.size(), stream_);
    std::fflush(stream_);
}

}  // namespace clearhead
