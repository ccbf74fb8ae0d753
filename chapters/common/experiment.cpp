#include "common/experiment.hpp"

#include <algorithm>
#include <numeric>

#include "clearhead/formats/corpus_files.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/tensor/error.hpp"
#include "program/program.hpp"

namespace clearhead::example {

void Experiment::add_options(CommandLine& app, const std::string& what_full_does) {
    app.add_option("--seed", seed, "Decides the data, the first weights and the batches")
        .within(0, 1'000'000'000);
    app.add_option("--threads", threads, "Threads; 0 for all cores").within(0, 1024);
    app.add_option("--out,--figures", out, "Write the tables and plots into this folder");
    app.add_flag("--by-hand", by_hand, "Show only the worked example, and train nothing");
    if (!what_full_does.empty()) {
        app.add_flag("--full", full, what_full_does).excludes("--by-hand");
    }
}

void Experiment::prepare() const {
    keep_freed_memory();
    if (!out.empty()) {
        create_folder(out);
    }
}

void Experiment::save(const std::string& name, const std::string& contents) const {
    if (!out.empty()) {
        write_file(Path(out) / name, contents);
    }
}

Seeds over_seeds(const std::vector<double>& results) {
    require(!results.empty(), "there are no results to summarise");
    const double total = std::accumulate(results.begin(), results.end(), 0.0);
    const auto [lowest, highest] = std::ranges::minmax(results);
    return {total / static_cast<double>(results.size()), lowest, highest};
}

std::string spread_text(const std::vector<double>& results, int decimals) {
    const auto [mean, lowest, highest] = over_seeds(results);
    const auto text = [&](double x) { return fmt::format("{:.{}f}", x, decimals); };
    if (results.size() == 1) {
        return text(mean);
    }
    return fmt::format("{} ({} to {})", text(mean), text(lowest), text(highest));
}

namespace {

Splits read_splits(const Path& folder, const std::string& pair) {
    return {.train = read_split(folder, pair, Split::train),
            .valid = read_split(folder, pair, Split::valid),
            .test = read_split(folder, pair, Split::test),
            .pair = pair};
}

}  // namespace

Splits multi30k_or_built_in(const std::string& folder, const std::string& pair,
                            const std::string& built_in_pair) {
    if (!folder.empty()) {
        fmt::print("Data: {}, {}\n", folder, pair);
        return read_splits(folder, pair);
    }
    if (std::filesystem::exists(data_folder() / "multi30k")) {
        fmt::print("Data: Multi30k, {}\n", pair);
        return read_splits(data_folder() / "multi30k", pair);
    }
    fmt::print(
        "Data: the built-in synthetic corpus, {}, because Multi30k has not been fetched "
        "(./run data)\n",
        built_in_pair);
    Splits splits = read_splits(data_folder() / "captions", built_in_pair);
    splits.built_in = true;
    return splits;
}

}  // namespace clearhead::example
