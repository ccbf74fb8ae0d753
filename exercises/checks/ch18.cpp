// The checks of chapter 18's exercise.
#include "checker/check.hpp"
#include "clearhead/models/transformer.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

Transformer small_model() {
    return Transformer({.vocabulary = 10,
                        .encoder_layers = 1,
                        .decoder_layers = 1,
                        .layer = {.d_model = 8, .heads = 2, .d_ff = 8}});
}

}  // namespace

CHECK_EXERCISE("maps", "queries of 0, which share their attention evenly") {
    const Transformer model = small_model();
    for (Parameter parameter : model.parameters().all()) {
        if (parameter.name.ends_with("w_q.weight")) {
            parameter.tensor.assign(zeros(8, 8));
        }
    }
    const AttentionMaps maps = model.attention_maps({4, 5, 6, end_id}, {7, end_id});
    expect_that(maps.encoder.size() == 1, "encode must be run once, and be given the maps");
    expect_that(maps.cross.size() == 1, "decode must be run once, and be given the maps");
    expect("The encoder's map", maps.encoder[0].at(0), filled(4, 4, 0.25));
    expect("The decoder's map", maps.decoder[0].at(0), {{1, 0}, {0.5, 0.5}});
    expect("Cross-attention's map", maps.cross[0].at(0), filled(2, 4, 0.25));
}

CHECK_EXERCISE("maps", "the row that writes a token has not yet read it") {
    const Transformer model = small_model();
    const auto cross = [&](TokenId last) {
        return model.attention_maps({4, 5, end_id}, {6, last}).cross.at(0).at(0);
    };
    const Matrix change = cross(7) - cross(8);
    expect_that(row_dot(change, change) == 0,
                "The target's last token changes the map.\n"
                "Likely cause: the target is not shifted");
}
