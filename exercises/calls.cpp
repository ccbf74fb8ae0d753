#include "calls.hpp"

#include <cstdio>
#include <map>
#include <mutex>
#include <string>

namespace clearhead::yours {
namespace {

struct Calls {
    std::mutex turn;
    std::map<std::string, std::atomic<bool>> is_blank;

    ~Calls() {
        std::string names;
        for (const auto& [name, blank] : is_blank) {
            if (!blank) {
                names += (names.empty() ? "" : ", ") + name;
            }
        }
        const std::string report = names.empty() ? "This run used none of your functions.\n"
                                                 : "This run used your " + names + ".\n";
        std::fputs(report.c_str(), stderr);
    }
};

Calls& calls() {
    static Calls all;
    return all;
}

[[maybe_unused]] const Calls& even_without_a_call = calls();

}  // namespace

std::atomic<bool>& first_call(const char* name) {
    const std::scoped_lock lock(calls().turn);
    return calls().is_blank[name];
}

}  // namespace clearhead::yours
