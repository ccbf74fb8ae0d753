#include "clearhead/formats/weights.hpp"

#include "clearhead/models/fewer_bits.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

TensorFile weights_of(const Parameters& parameters) {
    TensorFile file;
    for (const auto& [name, tensor] : parameters.all()) {
        if (tensor.packed() != nullptr &&
            tensor.packed()->bits() < 16) {  // BF16 needs no new format
            file.packed.emplace(name, *tensor.packed());
        } else {
            file.tensors[name] = tensor.numbers();
        }
    }
    return file;
}

const Matrix& stored_matrix(const TensorFile& file, const std::string& name, const Tensor& like,
                            const Path& origin) {
    const auto found = file.tensors.find(name);
    require(found != file.tensors.end(), "{} has no {}", origin.string(), name);
    require_shape(found->second, like.rows(), like.columns(), name + " in " + origin.string());
    return found->second;
}

void assign_weights(const Parameters& parameters, const TensorFile& file, const Path& origin) {
    for (Parameter parameter : parameters.all()) {
        if (file.packed.contains(parameter.name)) {
            require(bits_for(parameter, 8) < 32, "{}: {} cannot be packed", origin.string(),
                    parameter.name);
            parameter.tensor.pack(file.packed.at(parameter.name));
        } else {
            parameter.tensor.assign(stored_matrix(file, parameter.name, parameter.tensor, origin));
        }
    }
}

void save_weights(const Parameters& parameters, const Path& file) {
    write_safetensors(file, weights_of(parameters));
}

void load_weights(const Parameters& parameters, const Path& file) {
    const TensorFile stored = read_safetensors(file);
    const Size count = stored.tensors.size() + stored.packed.size();
    require(count == parameters.all().size(), "{} holds {} matrices, but the model has {}",
            file.string(), count, parameters.all().size());
    assign_weights(parameters, stored, file);
}

}  // namespace clearhead
