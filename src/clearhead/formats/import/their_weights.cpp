#include "clearhead/formats/import/their_weights.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "clearhead/formats/import/pattern.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/block.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {
namespace {

std::set<Path> weight_files(const Path& folder) {
    const Path index = folder / "model.safetensors.index.json";
    if (is_taken(folder / "model.safetensors")) {
        return {"model.safetensors"};
    }
    for (const char* pickle : {"pytorch_model.bin", "pytorch_model.bin.index.json"}) {
        require(is_taken(index) || !is_taken(folder / pickle),
                "{} has its weights only as {}, a pickle, which Clearhead does not read because it "
                "can run code; download model.safetensors",
                folder.string(), pickle);
    }
    require(is_taken(index), "{} has no model.safetensors", folder.string());
    const nlohmann::json contents = read_their_json(index);
    std::set<Path> names;
    for (const auto& name : entry_of(contents, "weight_map")) {
        const Path file = name.is_string() ? name.get<std::string>() : "";
        require(!file.empty() && file == file.filename(),
                "{} is damaged: it must name files beside it", index.string());
        names.insert(file);
    }
    return names;
}

/// The name without its prefix, and with today's words for a norm's two vectors.
std::string plain_name(std::string name, const std::string& prefix) {
    name.erase(0, name.starts_with(prefix) ? prefix.size() : 0);
    const std::string layer = name.substr(0, name.rfind('.'));
    return name.ends_with(".gamma")  ? layer + ".weight"
           : name.ends_with(".beta") ? layer + ".bias"
                                     : name;
}

Matrix side_by_side(const Matrix& left, const Matrix& right) {
    require_shape(right, rows(left), columns(left), "the second half");
    Matrix both = unfilled(rows(left), 2 * columns(left));
    paste(both, left, 0, 0);
    paste(both, right, 0, columns(left));
    return both;
}

}  // namespace

Origin origin_of(const std::string& weight, const WeightTable& table) {
    static const Pattern layer_number(R"((?<=\.)(\d+|N)(?=\.))");
    std::string number;
    const std::string whole = layer_number.replaced(weight, [&](std::string_view digits) {
        number = digits;
        return "N";
    });
    const std::string layer = whole.substr(0, whole.rfind('.'));
    const auto found = std::ranges::find_if(
        table.origins, [&](const Origin& row) { return row.ours == whole || row.ours == layer; });
    require(found != table.origins.end(), "the importer has no row for {}", weight);
    Origin origin = *found;
    for (std::string* name : {&origin.ours, &origin.theirs, &origin.beside}) {
        *name = layer_number.replaced(
            *name, [&](std::string_view part) { return part == "N" ? number : std::string(part); });
    }
    return origin;
}

TheirWeights::TheirWeights(const Path& folder, std::string prefix)
    : folder_(folder.string()), prefix_(std::move(prefix)) {
    for (const Path& name : weight_files(folder)) {
        require_no_pointer(folder / name);
        for (const StoredTensor& tensor : files_.emplace_back(folder / name).tensors()) {
            const bool is_new =
                places_.insert({plain_name(tensor.name, prefix_), {files_.size() - 1, tensor}})
                    .second;
            require(is_new, "{} has the tensor {} twice", folder_, tensor.name);
        }
    }
}

Matrix TheirWeights::take(const std::string& name) {
    const auto prefixed = [&](const auto& entry) {
        return entry.second.tensor.name.starts_with(prefix_);
    };
    if (!has(name)) {
        const bool is_head = name.starts_with("lm_head.") || name.starts_with("cls.");
        fail("{} lacks the tensor {}{}", folder_,
             !is_head && std::ranges::any_of(places_, prefixed) ? prefix_ : "", name);
    }
    Place& place = places_.at(name);
    place.taken = true;
    return files_[place.file].read(place.tensor);
}

Matrix TheirWeights::weight_for(const Parameter& parameter, const WeightTable& table) {
    const Origin origin = origin_of(parameter.name, table);
    if (origin.theirs.empty()) {
        return zeros(parameter.tensor.rows(), parameter.tensor.columns());
    }

    const char* ending = origin.ours == parameter.name          ? ""
                         : parameter.role() == TensorRole::bias ? ".bias"
                                                                : ".weight";
    const bool is_generator = parameter.name.starts_with("generator.");
    std::vector<std::string> seen;
    const auto read = [&](const std::string& layer) {
        const std::string name = layer + ending;
        Matrix m = take(name);
        seen.push_back(
            fmt::format("{} [{}]", places_.at(name).tensor.name, fmt::join(shape(name), ", ")));
        if (parameter.role() == TensorRole::matrix && (table.out_by_in || is_generator)) {
            return transposed(m).copy();
        }
        return m;
    };
    Matrix m = read(origin.theirs);
    const Matrix second = origin.beside.empty() ? zeros(0, 0) : read(origin.beside);
    try {
        if (!origin.beside.empty()) {
            m = side_by_side(m, second);
        }
        if (origin.change) {
            m = origin.change(std::move(m));
        }
        require_shape(m, parameter.tensor.rows(), parameter.tensor.columns(), parameter.name);
    } catch (const Error& error) {
        fail("{}: the shape of {} does not fit config.json: {}", folder_, fmt::join(seen, " or "),
             error.what());
    }
    return m;
}

void TheirWeights::fill(const Parameters& parameters, const WeightTable& table) {
    for (Parameter parameter : parameters.all()) {
        parameter.tensor.mutable_value() = weight_for(parameter, table);  // moved, and not copied
    }
    for (const auto& [name, place] : places_) {
        const auto within = [&whole = name](const std::string& part) {
            return whole.find(part) != whole.npos;
        };
        require(place.taken || std::ranges::any_of(table.unused, within),
                "{} has the tensor {}, for which the model in config.json has no place", folder_,
                place.tensor.name);
    }
}

}  // namespace clearhead::detail
