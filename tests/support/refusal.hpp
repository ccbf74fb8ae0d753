/// For tests of the clearhead command on unkind input and unkind machines.
#pragma once

#include <map>
#include <string>

#include "clearhead/platform/files.hpp"
#include "support/support.hpp"

namespace clearhead::test {

inline void check_refusal(const Outcome& outcome, const std::string& cause) {
    CHECK(outcome.status != 0);
    CHECK(outcome.output.empty());
    CHECK_THAT(outcome.errors, ContainsSubstring("error: ") && ContainsSubstring(cause));
}

/// Runs a shell script in which "$@" is the clearhead command with these arguments.
inline Outcome run_in_shell(const std::string& script, const Arguments& arguments,
                            const std::string& input = "") {
    return run("/bin/sh", Arguments{"-c", script, "sh", CLEARHEAD_BIN_DIR "/clearhead"} + arguments,
               input);
}

/// Linux has a device that is always full, and macOS has none.
inline bool has_full_device() {
    return std::filesystem::exists("/dev/full");
}

/// Everything in a folder by name, with the bytes of each file.
inline std::map<std::string, std::string> files_in(const Path& folder) {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        files[entry.path().filename()] = entry.is_regular_file() ? read_file(entry.path()) : "";
    }
    return files;
}

/// Settings for a model that takes a step in well under a millisecond.
inline const Arguments smallest_model{"--layers", "1", "--d-model",    "8",   "--heads",   "2",
                                      "--d-ff",   "8", "--vocabulary", "280", "--threads", "1"};

}  // namespace clearhead::test
