#include "clearhead/runs/sweep_file.hpp"

#include <algorithm>
#include <map>

#include "clearhead/report/labels.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/toml_file.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

using detail::as_text;
using detail::for_each_entry;

/// Takes a key that describes the data, and returns whether it was one.
bool read_data_key(SweepFile& sweep, std::string key, const toml::node& value, const Path& file) {
    std::ranges::replace(key, '-', '_');
    DataChoice& data = sweep.data;
    const std::map<std::string, std::string*> paths = {{"data", &data.folder},
                                                       {"train_source", &data.train.source},
                                                       {"train_target", &data.train.target},
                                                       {"valid_source", &data.valid.source},
                                                       {"valid_target", &data.valid.target},
                                                       {"test_source", &data.test.source},
                                                       {"test_target", &data.test.target},
                                                       {"train_pairs", &data.train.pairs},
                                                       {"valid_pairs", &data.valid.pairs},
                                                       {"test_pairs", &data.test.pairs},
                                                       {"train_lines", &data.train.lines},
                                                       {"valid_lines", &data.valid.lines},
                                                       {"test_lines", &data.test.lines}};
    if (paths.contains(key)) {
        require(!as_text(value).empty(), "{} must be a path", key);
        *paths.at(key) = (file.parent_path() / as_text(value)).string();
    } else if (key == "text" || key == "valid_text" || key == "test_text") {
        require(!as_text(value).empty(), "{} must be a path", key);
        FilePair& files = key == "text" ? data.train : key == "valid_text" ? data.valid : data.test;
        files.text = {(file.parent_path() / as_text(value)).string()};
    } else if (key == "pair" || key == "built_in_pair") {
        (key == "pair" ? data.pair : sweep.built_in_pair) = as_text(value);
    } else if (key == "first_pairs") {
        const auto* count = value.as_integer();
        require(count != nullptr && count->get() > 0, "first_pairs must be a whole number above 0");
        sweep.first_pairs = static_cast<Size>(count->get());
    } else {
        return false;
    }
    return true;
}

void require_whole(const DataChoice& data, const Path& file) {
    const std::map<std::string, FilePair> splits = {
        {"train", data.train}, {"valid", data.valid}, {"test", data.test}};
    for (const auto& [name, files] : splits) {
        require(files.source.empty() == files.target.empty(),
                "{0}: {1}_source and {1}_target go together", file.string(), name);
        require(files.source.empty() || files.pairs.empty(),
                "{0}: give {1}_pairs or {1}_source, and not both", file.string(), name);
        require(files.lines.empty() || (files.source.empty() && files.pairs.empty()),
                "{0}: {1}_lines takes the place of the other {1} files", file.string(), name);
        require(files.text.empty() || (files.source + files.pairs + files.lines).empty(),
                "{}: a text takes the place of the other {} files", file.string(), name);
        const std::string key = name + (!files.text.empty()    ? " text"
                                        : !files.lines.empty() ? "_lines"
                                        : files.pairs.empty()  ? "_source"
                                                               : "_pairs");
        require(files.empty() || data.folder.empty(), "{}: give data or {}, and not both",
                file.string(), key);
        require(files.empty() || !data.train.empty(), "{}: {} needs train_source or train_pairs",
                file.string(), key);
    }
}

/// The settings of one `[[run]]` table, as they are gathered.
struct Draft {
    std::string name = {};
    Recipe recipe = {};
    std::vector<std::string> seeds = {};
    std::set<std::string> keys = {};
};

void read_run_key(Draft& draft, std::string key, const toml::node& value) {
    std::ranges::replace(key, '-', '_');
    draft.keys.insert(key);
    if (key == "seeds") {
        const auto* seeds = value.as_array();
        require(seeds != nullptr && !seeds->empty(), "seeds must be a list, such as [1, 2, 3]");
        draft.seeds.clear();
        for (const toml::node& seed : *seeds) {
            set_setting(draft.recipe, "seed", as_text(seed));
            draft.seeds.push_back(as_text(seed));
        }
    } else if (key != "preset") {
        set_setting(draft.recipe, key, as_text(value));
        if (key == "seed") {
            draft.seeds.clear();
        }
    }
}

/// The preset comes first, wherever it is named.
Recipe starting_recipe(const toml::table& shared, const toml::table& own, const Path& file,
                       const std::string& usual, Edition edition) {
    Recipe recipe = preset(shared.contains("text") ? "text" : usual, edition);
    for (const toml::table* table : {&shared, &own}) {
        for_each_entry(*table, file, [&](const std::string& key, const toml::node& value) {
            if (key == "preset") {
                recipe = preset(as_text(value), edition);
            }
        });
    }
    return recipe;
}

Draft read_run(SweepFile& sweep, const toml::table& shared, const toml::table& own,
               const Path& file, const std::string& usual_preset, Edition edition) {
    Draft draft{.recipe = starting_recipe(shared, own, file, usual_preset, edition)};
    for_each_entry(shared, file, [&](const std::string& key, const toml::node& value) {
        if (key != "run" && !read_data_key(sweep, key, value, file)) {
            read_run_key(draft, key, value);
        }
    });
    for_each_entry(own, file, [&](const std::string& key, const toml::node& value) {
        SweepFile unused;
        require(!read_data_key(unused, key, value, file),
                "{} is the same for every run, so it belongs above the first [[run]]", key);
        if (key == "name") {
            draft.name = as_text(value);
        } else {
            read_run_key(draft, key, value);
        }
    });
    require(!draft.name.empty() && displayable(draft.name) == draft.name,
            "{}, line {}: a run needs a name, which is one line of text", file.string(),
            own.source().begin.line);
    return draft;
}

}  // namespace

SweepFile read_sweep_file(const Path& file, const std::string& usual_preset, Edition edition) {
    const toml::table shared = detail::read_toml(file);
    const auto* tables = shared["run"].as_array();
    require(tables != nullptr && tables->is_array_of_tables(),
            "{} lists no runs; each begins with a line [[run]] and has a name", file.string());
    SweepFile sweep;
    for (const toml::node& table : *tables) {
        auto [name, recipe, seeds, keys] =
            read_run(sweep, shared, *table.as_table(), file, usual_preset, edition);
        const auto fit_except = keys.contains("preset") ? std::nullopt : std::optional(keys);
        if (seeds.empty()) {
            sweep.runs.push_back({name, recipe, name, fit_except});
        }
        for (const std::string& seed : seeds) {
            set_setting(recipe, "seed", seed);
            sweep.runs.push_back(
                {fmt::format("{}, seed {}", name, seed), recipe, name, fit_except});
        }
    }
    require_whole(sweep.data, file);
    return sweep;
}

}  // namespace clearhead
