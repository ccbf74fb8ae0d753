#include "10-decoder/hand_layer.hpp"

#include <fmt/format.h>

#include "clearhead/tensor/block.hpp"
#include "common/example.hpp"
#include "common/feed_forward.hpp"

namespace clearhead::example {
namespace {

constexpr Size many_words = 1000;

/// Keys, values and output are passed on unchanged, so W^Q alone decides where a word looks.
void set_weights(MultiHeadAttention& attention, const Matrix& query_weights) {
    const Matrix identity = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    attention.w_q.weight.assign(query_weights);
    attention.w_k.weight.assign(identity);
    attention.w_v.weight.assign(identity);
    attention.w_o.weight.assign(identity);
}

}  // namespace

DecoderLayer hand_decoder_layer() {
    DecoderLayer layer(Parameters(),
                       {.d_model = d_model, .heads = 1, .d_ff = d_ff, .norm = Norm::none});
    Matrix query_weights = zeros(d_model, d_model);
    set_weights(layer.self_attention, query_weights);  // equal scores: an average of what it sees
    query_weights(2, 1) = 3;  // a word with a large third entry seeks a large second entry
    set_weights(layer.cross_attention, query_weights);
    layer.feed_forward = feed_forward();
    return layer;
}

Labels thousand_words() {
    Labels words = {"<pad>", "<unk>", "<s>", "</s>", "I", "am", "a", "student"};
    while (words.size() < many_words) {
        words.push_back(fmt::format("word{}", words.size()));
    }
    return words;
}

Generator thousand_word_generator() {
    const Matrix words = {{1, 1, 0, -1},   // I
                          {2, 3, 0, -1},   // am
                          {0, 2, 1, -1},   // a
                          {1, 0, 2, -1}};  // student
    Matrix weight = zeros(d_model, many_words);
    paste(weight, transposed(words).copy(), 0, special_tokens);

    const Parameters parameters;
    Generator generator(parameters, d_model, many_words);
    parameters.find("weight").assign(weight);
    return generator;
}

}  // namespace clearhead::example
