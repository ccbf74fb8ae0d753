// The student's program: it checks each exercise, explains the failures and says what to do next.
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "checker/supervise.hpp"
#include "clearhead/tensor/error.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

constexpr std::uint64_t check_seed = 1;

struct Exercise {
    std::string id;
    int points = 0;
    std::string functions;
    std::vector<std::string> files;
    std::string page;
    std::vector<std::string> uses;  // the exercises that its checks pass through
    Verdict verdict = {};
};

using Exercises = std::vector<Exercise>;

std::vector<std::string> split(const std::string& text, char separator) {
    std::istringstream stream(text);
    std::vector<std::string> parts;
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

std::string project_file(const std::string& name) {
    std::ifstream file(std::filesystem::path(CLEARHEAD_SOURCE_DIR) / name);
    require(file.is_open(), "cannot read {}", name);
    return {std::istreambuf_iterator<char>(file), {}};
}

Exercises read_exercises() {
    Exercises exercises;
    for (const std::string& line : split(project_file("tests/exercises.tsv"), '\n')) {
        const auto field = split(line + '\t', '\t');
        require(field.size() >= 6, "tests/exercises.tsv is damaged");
        exercises.push_back({field[0], std::stoi(field[1]), field[2], split(field[3], ' '),
                             field[4], split(field[5], ' ')});
    }
    return exercises;
}

const Exercise& named(const Exercises& exercises, const std::string& id) {
    const auto found = std::ranges::find(exercises, id, &Exercise::id);
    require(found != exercises.end(), "there is no exercise '{}'; ./run check lists them", id);
    return *found;
}

/// A check can meet another exercise's placeholder before it reaches its own.
bool has_placeholder(const Exercise& exercise) {
    return std::ranges::any_of(exercise.files, [&](const std::string& file) {
        return project_file(file).find(fmt::format("exercise {} is not started", exercise.id)) !=
               std::string::npos;
    });
}

/// An exercise that has to be put right before this one can pass, or this one.
const Exercise& root_cause(const Exercises& exercises, const Exercise& exercise) {
    if (exercise.verdict.status == "waiting") {
        return named(exercises, exercise.verdict.explanation);
    }
    for (const std::string& id : exercise.uses) {
        if (exercise.verdict.status == "failed" &&
            named(exercises, id).verdict.status == "failed") {
            return named(exercises, id);
        }
    }
    return exercise;
}

/// Two wrongs can cancel. The grader puts a correct version in place of each other exercise, so a
/// pass that rests on a failure proves nothing.
void withhold_passes(Exercises& exercises) {
    for (Exercise& exercise : exercises) {
        for (const std::string& id : exercise.uses) {
            if (exercise.verdict.status == "passed" &&
                named(exercises, id).verdict.status == "failed") {
                exercise.verdict = {"waiting", id};
            }
        }
    }
}

void print_failure(const Exercises& exercises, const Exercise& exercise) {
    fmt::print("\n== {} failed ==\n\n{}", exercise.id, exercise.verdict.explanation);
    if (const Exercise& cause = root_cause(exercises, exercise); &cause != &exercise) {
        fmt::print("These checks rely on {}, which fails too. Mend that first.\n", cause.id);
    }
    fmt::print("Reread {}\n", exercise.page);
}

void print_list(const Exercises& exercises) {
    int earned = 0;
    int possible = 0;
    fmt::print("\n== Exercises ==\n\n");
    for (const Exercise& exercise : exercises) {
        const auto& [status, explanation] = exercise.verdict;
        const int points = status == "passed" ? exercise.points : 0;
        fmt::print("  {:<20}{:<13}{:>2}/{}{}\n", exercise.id, status, points, exercise.points,
                   status == "waiting" ? fmt::format("  until {} passes", explanation) : "");
        earned += points;
        possible += exercise.points;
    }
    fmt::print("\n{} of {} points for code. The grader tries further inputs.\n", earned, possible);
}

void print_next(const Exercise& next) {
    const std::string files = fmt::format("{}", fmt::join(next.files, ", "));
    if (next.id == "bug") {
        fmt::print("Next: find the bug. README.md gives its symptom. It is in one of {}.\n", files);
    } else if (next.verdict.status == "failed") {
        fmt::print("Next: mend {} in {}. What went wrong is above.\n", next.functions, files);
    } else {
        fmt::print("Next: write {} in {}, in place of the fail(...) line.\nIt is explained in {}\n",
                   next.functions, files, next.page);
    }
}

/// Explains the failure of `wanted`, or if that is empty, every failure.
bool check_all(const std::string& program, const std::string& wanted) {
    Exercises exercises = read_exercises();
    for (Exercise& exercise : exercises) {
        exercise.verdict = supervise(program, exercise.id, check_seed);
        if (exercise.verdict.status == "waiting" && has_placeholder(exercise)) {
            exercise.verdict.status = "not started";
        }
    }
    withhold_passes(exercises);
    const auto unfinished = std::ranges::find_if(
        exercises, [](const Exercise& exercise) { return exercise.verdict.status != "passed"; });
    const Exercise* chosen = wanted.empty() ? nullptr : &named(exercises, wanted);
    for (const Exercise& exercise : exercises) {
        if (exercise.verdict.status == "failed" && (chosen == nullptr || chosen == &exercise)) {
            print_failure(exercises, exercise);
        }
    }
    print_list(exercises);
    if (unfinished == exercises.end()) {
        fmt::print("Next: fill in answers.md, and then ./run hand-in packs your work.\n");
        return true;
    }
    const bool chosen_passed = chosen != nullptr && chosen->verdict.status == "passed";
    print_next(root_cause(exercises, chosen == nullptr || chosen_passed ? *unfinished : *chosen));
    return chosen_passed;
}

/// With no second process and no limits, for a debugger.
bool check_here(const std::string& id) {
    const Verdict verdict = run_checks(id, check_seed, [](const std::string&) {});
    fmt::print("{}: {}\n{}", id, verdict.status,
               verdict.status == "failed" ? verdict.explanation : "");
    return verdict.status == "passed";
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (serve_supervisor(arguments)) {
        return 0;
    }
    if (arguments.size() == 2 && arguments[0] == "--here") {
        return check_here(arguments[1]) ? 0 : 1;
    }
    require(arguments.size() <= 1, "the form is ./run check [[--here] EXERCISE]");
    return check_all(argv[0], arguments.empty() ? "" : arguments[0]) ? 0 : 1;
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 2;
}
