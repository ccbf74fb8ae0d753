#include "clearhead/formats/import/their_weights.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "clearhead/formats/import/pattern.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/models/fewer_bits.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/block.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/rounding.hpp"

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

/// The tensor in one of the origin's layers.
std::string their_name(const Parameter& parameter, const Origin& origin, const std::string& layer) {
    return layer + (origin.ours == parameter.name          ? ""
                    : parameter.role() == TensorRole::bias ? ".bias"
                                                           : ".weight");
}

bool fits_bf16(const Matrix& m) {
    return std::ranges::all_of(m.storage(), [](Real x) { return nearest_bf16(x) == x; });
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
    std::vector<std::string> numbers;
    const std::string whole = layer_number.replaced(weight, [&](std::string_view digits) {
        numbers.emplace_back(digits);
        return "N";
    });
    const std::string layer = whole.substr(0, whole.rfind('.'));
    const auto found = std::ranges::find_if(
        table.origins, [&](const Origin& row) { return row.ours == whole || row.ours == layer; });
    require(found != table.origins.end(), "the importer has no row for {}", weight);
    Origin origin = *found;
    for (std::string* name : {&origin.ours, &origin.theirs, &origin.beside}) {
        *name = layer_number.replaced(*name, [&](std::string_view part) {
            return part == "N" ? numbers.at(0) : std::string(part);
        });
    }
    if (numbers.size() > 1) {
        origin.slice = std::stoul(numbers[1]);
    }
    return origin;
}

TheirWeights::TheirWeights(const Path& folder, std::string prefix, bool is_packed)
    : folder_(folder.string()), prefix_(std::move(prefix)), is_packed_(is_packed) {
    for (const Path& name : is_packed ? std::set<Path>{packed_file} : weight_files(folder)) {
        require_no_pointer(folder / name);
        for (const StoredTensor& tensor : files_.emplace_back(folder / name).tensors()) {
            const bool is_new =
                places_.insert({plain_name(tensor.name, prefix_), {files_.size() - 1, tensor}})
                    .second;
            require(is_new, "{} has the tensor {} twice", folder_, tensor.name);
        }
    }
}

Matrix TheirWeights::take(const std::string& name, std::optional<Size> slice) {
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
    if (!slice) {
        return files_[place.file].read(place.tensor);
    }
    const std::vector<Size>& shape = place.tensor.shape;
    require(shape.size() == 3 && *slice < shape[0], "{}: the tensor {} has no expert {}", folder_,
            place.tensor.name, *slice);
    return files_[place.file].read_rows(place.tensor, {*slice * shape[1], shape[1]});
}

Matrix TheirWeights::weight_for(const Parameter& parameter, const Origin& origin, bool by_outputs) {
    if (origin.theirs.empty()) {
        return zeros(parameter.tensor.rows(), parameter.tensor.columns());
    }

    std::vector<std::string> seen;
    const auto read = [&](const std::string& layer) {
        const std::string name = their_name(parameter, origin, layer);
        Matrix m = take(name, origin.slice);
        seen.push_back(
            fmt::format("{} [{}]", places_.at(name).tensor.name, fmt::join(shape(name), ", ")));
        if (parameter.role() == TensorRole::matrix && by_outputs) {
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

/// Where their tensors have a row for each output and need no change, a large weight is never held
/// in single precision. Returns whether that was so.
bool TheirWeights::pack_in_pieces(Parameter parameter, const Origin& origin, Size bits) {
    const bool is_table = parameter.role() == TensorRole::table;
    const Size inputs = is_table ? parameter.tensor.columns() : parameter.tensor.rows();
    const Size outputs = parameter.tensor.size() / inputs;
    std::vector<std::string> names{their_name(parameter, origin, origin.theirs)};
    if (!origin.beside.empty()) {
        names.push_back(their_name(parameter, origin, origin.beside));
    }
    const Size each = outputs / names.size();
    const auto fits = [&](const std::string& name) {
        const Size slice = origin.slice ? 1 : 0;
        return has(name) && shape(name).size() == 2 + slice && shape(name)[slice] == each &&
               shape(name).back() == inputs;
    };
    if (origin.change || !std::ranges::all_of(names, fits) ||
        (names.size() > 1 && each % panel_width != 0)) {
        return false;
    }
    PackedMatrix matrix(inputs, outputs, bits);
    const Size at_once = std::max<Size>(100'000 / inputs / panel_width, 2) / 2 * 2 * panel_width;
    for (Size part = 0; part < names.size(); ++part) {
        Place& place = places_.at(names[part]);
        place.taken = true;
        for (Size done = 0; done < each; done += at_once) {
            const Range some{origin.slice.value_or(0) * each + done,
                             std::min(at_once, each - done)};
            matrix.set_outputs(part * each + done,
                               files_[place.file].read_rows(place.tensor, some));
        }
    }
    parameter.tensor.pack(std::move(matrix));
    return true;
}

void TheirWeights::fill(const Parameters& parameters, const WeightTable& table, Size bits) {
    for (Parameter parameter : parameters.all()) {
        const Origin origin = origin_of(parameter.name, table);
        const std::string name = their_name(parameter, origin, origin.theirs);
        const bool is_bf16 = has(name) && places_.at(name).tensor.type == "BF16";
        const Size own = bits > 0 || is_bf16 ? bits_for(parameter, bits > 0 ? bits : 16) : 32;
        const bool by_outputs = table.out_by_in || parameter.name.starts_with("generator.");
        if (own < 32 && (by_outputs || parameter.role() == TensorRole::table) &&
            pack_in_pieces(parameter, origin, own)) {
            continue;
        }
        parameter.tensor.mutable_value() =
            weight_for(parameter, origin, by_outputs);  // moved, and not copied
        if (own < 16 || (own == 16 && fits_bf16(parameter.tensor.value()))) {
            round_weights(parameters.only({parameter}), own);
        }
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
