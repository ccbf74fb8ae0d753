// The whole Transformer in plain xtensor. It translates each argument with the shipped model, and
// borrows from Clearhead only the reading of the weights and the tokeniser.
#include <xtensor-blas/xblas_config.hpp>  // first, or xtensor-blas may do without BLAS

#include <algorithm>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>
#include <xtensor-blas/xlinalg.hpp>

#include "clearhead/formats/model_files.hpp"

namespace {

using Matrix = xt::xtensor<float, 2>;  // one row for each token
using Ids = std::vector<std::size_t>;
using std::size_t, std::string, xt::linalg::dot;

constexpr size_t layers = 4, d_model = 128, heads = 4, d_k = d_model / heads, max_length = 256;
constexpr size_t start = 2, end = 3;  // the ids of <s> and </s>

const clearhead::Translator& shipped() {
    static const auto translator = clearhead::load_translator(clearhead::shipped_model_folder());
    return translator;
}

Matrix weight(const string& name) {
    return shipped().model.parameters().find(name).value();
}

// Chapters 1 and 8: each token's scaled row of the table, plus the sinusoids of its position.
Matrix embed(const Ids& ids) {
    Matrix x = xt::view(weight("embedding.table"), xt::keep(ids)) * std::sqrt(float{d_model});
    for (size_t p = 0; p < ids.size(); ++p) {
        for (size_t j = 0; j < d_model; j += 2) {
            const double angle = double(p) / std::pow(10000, double(j) / d_model);
            x(p, j) += float(std::sin(angle));
            x(p, j + 1) += float(std::cos(angle));
        }
    }
    return x;
}

// Chapter 2.
Matrix linear(const string& name, const Matrix& x) {
    return dot(x, weight(name + ".weight")) + weight(name + ".bias");
}

// Chapters 3 and 4: one head.
Matrix attend(const Matrix& q, const Matrix& k, const Matrix& v, bool causal) {
    Matrix s = dot(q, xt::transpose(k)) / std::sqrt(float{d_k});  // [queries, keys]
    for (size_t i = 0; causal && i < s.shape(0); ++i) {
        xt::view(s, i, xt::range(i + 1, s.shape(1))).fill(-INFINITY);
    }
    const Matrix largest = xt::amax(s, {1}, xt::keep_dims);
    const Matrix e = xt::exp(s - largest);
    const Matrix total = xt::sum(e, {1}, xt::keep_dims);
    return dot(Matrix(e / total), v);
}

// Chapter 5: x asks, the memory answers, and each head has its own columns.
Matrix multi_head(const string& name, const Matrix& x, const Matrix& memory, bool causal) {
    const Matrix q = linear(name + ".w_q", x);
    const Matrix k = linear(name + ".w_k", memory);
    const Matrix v = linear(name + ".w_v", memory);
    Matrix z = xt::zeros_like(q);
    for (size_t first = 0; first < d_model; first += d_k) {
        const auto own = [&](auto& m) {
            return xt::view(m, xt::all(), xt::range(first, first + d_k));
        };
        own(z) = attend(own(q), own(k), own(v), causal);
    }
    return linear(name + ".w_o", z);
}

// Chapter 6.
Matrix feed_forward(const string& name, const Matrix& x) {
    return linear(name + ".contract", xt::maximum(linear(name + ".expand", x), 0.0F));
}

// Chapter 7.
Matrix layer_norm(const string& name, const Matrix& x) {
    const Matrix mean = xt::mean(x, {1}, xt::keep_dims);
    const Matrix variance = xt::mean(xt::square(x - mean), {1}, xt::keep_dims);
    return (x - mean) / xt::sqrt(variance + 1e-5F) * weight(name + ".gain") +
           weight(name + ".bias");
}

// Chapter 9, with pre-norm. Each += is a residual connection.
Matrix encode(const Ids& source) {
    Matrix x = embed(source);
    for (size_t i = 0; i < layers; ++i) {
        const string layer = "encoder." + std::to_string(i);
        Matrix h = layer_norm(layer + ".self_attention_norm", x);
        x += multi_head(layer + ".self_attention", h, h, false);
        h = layer_norm(layer + ".feed_forward_norm", x);
        x += feed_forward(layer + ".feed_forward", h);
    }
    return layer_norm("encoder.final_norm", x);
}

// Chapter 10: row i holds the logits of the token that follows input[i].
Matrix decode(const Ids& input, const Matrix& memory) {
    Matrix x = embed(input);
    for (size_t i = 0; i < layers; ++i) {
        const string layer = "decoder." + std::to_string(i);
        Matrix h = layer_norm(layer + ".self_attention_norm", x);
        x += multi_head(layer + ".self_attention", h, h, true);
        h = layer_norm(layer + ".cross_attention_norm", x);
        x += multi_head(layer + ".cross_attention", h, memory, false);
        h = layer_norm(layer + ".feed_forward_norm", x);
        x += feed_forward(layer + ".feed_forward", h);
    }
    return dot(layer_norm("decoder.final_norm", x), xt::transpose(weight("embedding.table")));
}

// Append the likeliest next token, until that is the end token.
Ids translate(const Ids& source) {
    const Matrix memory = encode(source);
    Ids output = {start};
    while (output.back() != end && output.size() <= max_length) {
        const xt::xtensor<float, 1> logits = xt::view(decode(output, memory), output.size() - 1);
        output.push_back(std::max_element(logits.begin(), logits.end()) - logits.begin());
    }
    return output;
}

}  // namespace

int main(int argc, char** argv) try {
    for (const string& german : std::vector<string>(argv + 1, argv + argc)) {
        std::cout << shipped().tokenizer->decode(translate(shipped().encode(german))) << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
