#include "clearhead/models/fewer_bits.hpp"

#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/packed_matrix.hpp"

namespace clearhead {

Size bits_for(const Parameter& weight, Size bits) {
    const std::string& name = weight.name;
    if (name.ends_with("embedding.table") || name == "generator.weight") {
        return std::max<Size>(bits, 8);
    }
    const bool is_router = name.ends_with("router.weight");  // a small error changes its choice
    return weight.role() == TensorRole::matrix && !is_router ? bits : 32;
}

void round_weights(const Parameters& parameters, Size bits) {
    for (Parameter weight : parameters.all()) {
        const Size own = bits_for(weight, bits);
        Tensor& tensor = weight.tensor;
        if (const PackedMatrix* before = tensor.packed()) {
            require(own <= before->bits(),
                    "the model is stored in {} bits, so it cannot have {}; use the original",
                    before->bits(), bits);
            if (own < before->bits()) {
                tensor.pack(before->rounded(own));
            }
        } else if (own < 32) {
            const Block numbers = tensor.value();
            tensor.pack(
                packed(tensor.role() == TensorRole::table ? transposed(numbers) : numbers, own));
        }
    }
}

Size weight_bytes(const Parameters& parameters) {
    Size bytes = 0;
    for (const auto& [name, tensor] : parameters.all()) {
        bytes += tensor.packed() != nullptr ? tensor.packed()->size_in_bytes()
                                            : tensor.size() * sizeof(Real);
    }
    return bytes;
}

}  // namespace clearhead
