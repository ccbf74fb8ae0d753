#include "clearhead/runs/checkpoint.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "clearhead/formats/format.hpp"
#include "clearhead/formats/tensor_reader.hpp"
#include "clearhead/formats/weights.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/freeze.hpp"

namespace clearhead {

namespace {

constexpr Size metrics_columns = 7;
constexpr std::string_view note_prefix = "notes.";

/// One row for each step. The step's number is the row's, and NaN stands for "not validated".
Matrix metrics_matrix(const Metrics& metrics) {
    Matrix table = unfilled(metrics.size(), metrics_columns);
    for (Size i = 0; i < metrics.size(); ++i) {
        const StepMetrics& m = metrics[i];
        const std::array<double, metrics_columns> values{
            static_cast<double>(m.epoch),
            static_cast<double>(m.tokens),
            m.seconds,
            m.loss,
            m.learning_rate,
            m.gradient_norm,
            m.validation_loss.value_or(std::numeric_limits<double>::quiet_NaN())};
        std::ranges::copy(values, row(table, i).data());
    }
    return table;
}

Metrics metrics_from(const Matrix& table, const Path& path) {
    const auto is_count = [](Real x) { return x >= 0 && x < 1e18; };
    Metrics metrics;
    for (Size i = 0; i < rows(table); ++i) {
        require(is_count(table(i, 0)) && is_count(table(i, 1)),
                "{} is damaged: step {} has no epoch or token count", path.string(), i + 1);
        metrics.push_back({.step = i + 1,
                           .epoch = static_cast<Size>(table(i, 0)),
                           .tokens = static_cast<Size>(table(i, 1)),
                           .seconds = table(i, 2),
                           .loss = table(i, 3),
                           .learning_rate = table(i, 4),
                           .gradient_norm = table(i, 5)});
        if (!std::isnan(table(i, 6))) {
            metrics.back().validation_loss = table(i, 6);
        }
    }
    return metrics;
}

/// Stores one matrix for each parameter, under the parameter's name with a prefix.
void store_group(TensorFile& file, const std::string& prefix, const Parameters& parameters,
                 const std::vector<Matrix>& matrices) {
    for (Size i = 0; i < matrices.size(); ++i) {
        file.tensors[prefix + parameters.all()[i].name] = matrices[i];
    }
}

std::vector<Matrix> stored_group(const TensorFile& file, const std::string& prefix,
                                 const Parameters& parameters, const Path& path) {
    std::vector<Matrix> matrices;
    for (const auto& [name, tensor] : parameters.all()) {
        matrices.push_back(stored_matrix(file, prefix + name, tensor, path));
    }
    return matrices;
}

Size stored_number(const TensorFile& file, const std::string& key, const Path& path) {
    const std::string text = file.metadata.contains(key) ? file.metadata.at(key) : "";
    Size number = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    require(parsed.ec == std::errc(), "{} is damaged: it has no {}", path.string(), key);
    return number;
}

RunIdentity identity_in(const Metadata& metadata) {
    constexpr std::string_view prefix = "run.";
    RunIdentity identity;
    for (const auto& [key, value] : metadata) {
        if (key.starts_with(prefix)) {
            identity[key.substr(prefix.size())] = value;
        }
    }
    return identity;
}

/// A last step that overflowed must not replace a checkpoint that was sound.
void require_worth_keeping(const TensorFile& file, Size step) {
    const auto finite = [](Real x) { return std::isfinite(x); };
    for (const auto& [name, m] : file.tensors) {
        require(std::all_of(m.data(), m.data() + m.size(), finite),
                "training diverged at step {} (a weight is not finite); try a lower learning rate "
                "or a longer warm-up",
                step);
    }
}

}  // namespace

void save_checkpoint(const Path& path, const Model& model, const TrainingState& state,
                     const RunIdentity& identity, const std::vector<Matrix>& best,
                     const LessonNotes& notes) {
    Optimiser& optimiser = *state.optimiser;
    TensorFile file = weights_of(optimiser.parameters);
    for (const auto& [name, matrices] : optimiser.memory()) {
        store_group(file, name + ".", optimiser.parameters, *matrices);
    }
    store_group(file, "snapshots.", optimiser.parameters, state.average.sums);
    store_group(file, "best.", optimiser.parameters, best);
    for (const auto& [name, numbers] : notes) {
        file.tensors[std::string(note_prefix) + name] = numbers;
    }
    require_worth_keeping(file, state.step());
    const bool as_in_version_1 = frozen_weights(model.parameters(), optimiser.parameters).empty() &&
                                 typeid(optimiser) == typeid(Adam);
    file.tensors["metrics"] = metrics_matrix(state.metrics);
    file.metadata = {{"format_version", as_in_version_1 ? "1" : "2"},
                     {"step", std::to_string(state.step())},
                     {"total_steps", std::to_string(state.total_steps)},
                     {"snapshots", std::to_string(state.average.count)}};
    for (const auto& [name, value] : identity) {
        file.metadata["run." + name] = value;
    }
    write_safetensors(path, file);
}

std::vector<std::string> differences(const RunIdentity& before, const RunIdentity& after) {
    std::vector<std::string> changes;
    for (const auto& [name, now] : after) {
        const auto then = before.find(name);
        if (then != before.end() && then->second != now) {
            changes.push_back(fmt::format("{} was {} and is now {}", name, then->second, now));
        }
    }
    return changes;
}

void require_same_run(const RunIdentity& stored, const RunIdentity& identity, const Path& path) {
    const std::vector<std::string> changes = differences(stored, identity);
    require(changes.empty(), "cannot resume from {}: {}", path.string(), fmt::join(changes, "; "));
}

RunIdentity checkpoint_identity(const Path& path) {
    return identity_in(read_safetensors_metadata(path));
}

LessonNotes checkpoint_notes(const Path& path) {
    LessonNotes notes;
    TensorReader file(path);
    for (const StoredTensor& tensor : file.tensors()) {
        if (tensor.name.starts_with(note_prefix)) {
            notes[tensor.name.substr(note_prefix.size())] = file.read(tensor);
        }
    }
    return notes;
}

std::vector<Matrix> load_checkpoint(const Path& path, const Model& model, TrainingState& state,
                                    const RunIdentity& identity) {
    const TensorFile file = read_safetensors(path);
    require_known_format(stored_number(file, "format_version", path), path);
    require_same_run(identity_in(file.metadata), identity, path);

    Optimiser& optimiser = *state.optimiser;
    assign_weights(optimiser.parameters, file, path);
    for (Parameter frozen : frozen_weights(model.parameters(), optimiser.parameters)) {
        if (file.tensors.contains(frozen.name)) {  // as in format 1
            frozen.tensor.assign(stored_matrix(file, frozen.name, frozen.tensor, path));
        }
    }
    optimiser.steps = stored_number(file, "step", path);
    for (const auto& [name, matrices] : optimiser.memory()) {
        *matrices = stored_group(file, name + ".", optimiser.parameters, path);
    }
    state.total_steps = stored_number(file, "total_steps", path);
    state.average = {.count = stored_number(file, "snapshots", path)};
    require(state.average.count <= state.step() && state.step() <= state.total_steps,
            "{} is damaged: it has {} snapshots after step {} of {}", path.string(),
            state.average.count, state.step(), state.total_steps);
    if (state.average.count > 0) {
        state.average.sums = stored_group(file, "snapshots.", optimiser.parameters, path);
    }
    require(file.tensors.contains("metrics"), "{} has no metrics", path.string());
    const Matrix& metrics = file.tensors.at("metrics");
    require_shape(metrics, state.step(), metrics_columns, "the metrics in " + path.string());
    state.metrics = metrics_from(metrics, path);
    const bool has_best = file.tensors.contains("best." + optimiser.parameters.all().at(0).name);
    return has_best ? stored_group(file, "best.", optimiser.parameters, path)
                    : std::vector<Matrix>();
}

}  // namespace clearhead
