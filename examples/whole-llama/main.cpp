// A whole Llama in plain xtensor. It continues a prompt greedily, one token at a time, and borrows
// from Clearhead only the reading of the model's folder and the tokeniser.
#include <xtensor-blas/xblas_config.hpp>  // first, or xtensor-blas may do without BLAS

#include <algorithm>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>
#include <xtensor-blas/xlinalg.hpp>

#include "clearhead/formats/model_files.hpp"

namespace {

using Vector = xt::xtensor<float, 1>;  // what the model knows of one token
using Matrix = xt::xtensor<float, 2>;
using std::size_t, std::string, xt::linalg::dot;

/// The columns of one head, in a vector that holds all the heads side by side.
auto columns_of(size_t head, size_t d_k) {
    return xt::range(head * d_k, (head + 1) * d_k);
}

/// One layer's keys and values, with a row for each position.
struct Cache {
    Matrix keys;
    Matrix values;
};

struct Llama {
    clearhead::DecoderOnly opened;  // only its weights and its sizes are used
    clearhead::LayerShape shape = opened.config().layer;
    size_t d_k = shape.key_width();
    std::vector<Cache> caches = {};

    const Matrix& weight(const string& name) const {
        return opened.parameters().find(name).value();
    }

    // Chapter 28: divide by the root mean square, and multiply by the gain.
    Vector rms_norm(const string& name, const Vector& x) const {
        const float r = std::sqrt(xt::mean<float>(x * x)() + float(shape.norm_epsilon));
        return x / r * xt::row(weight(name + ".gain"), 0);
    }

    // Chapter 21: rotate each pair of numbers by an angle that grows with the position.
    Vector rope(Vector x, size_t position) const {
        for (size_t j = 0; j < x.size(); j += 2) {
            const double angle =
                double(position) / std::pow(shape.rope_base, double(j % d_k) / double(d_k));
            const double a = x(j);
            const double b = x(j + 1);
            x(j) = float(a * std::cos(angle) - b * std::sin(angle));
            x(j + 1) = float(a * std::sin(angle) + b * std::cos(angle));
        }
        return x;
    }

    // Chapter 3: one head, for one query.
    Vector attend(const Vector& q, const Matrix& k, const Matrix& v) const {
        const Vector s = dot(k, q) / std::sqrt(float(d_k));  // a score for each key
        const Vector e = xt::exp(s - xt::amax(s)());
        return dot(Vector(e / xt::sum(e)()), v);
    }

    // Chapters 5, 17 and 28: a group of heads shares its keys and values, which the cache keeps.
    Vector attention(const string& name, const Vector& x, Cache& cache, size_t position) const {
        const Vector q = rope(dot(x, weight(name + ".w_q.weight")), position);
        xt::view(cache.keys, position) = rope(dot(x, weight(name + ".w_k.weight")), position);
        xt::view(cache.values, position) = dot(x, weight(name + ".w_v.weight"));

        const size_t group = shape.heads / shape.shared_heads();
        const size_t first = 0;  // the earliest position that the token sees
        Vector z = xt::zeros_like(q);
        for (size_t head = 0; head < shape.heads; ++head) {
            const auto shared = [&](const Matrix& all) -> Matrix {
                return xt::view(all, xt::range(first, position + 1), columns_of(head / group, d_k));
            };
            const Vector own_q = xt::view(q, columns_of(head, d_k));
            xt::view(z, columns_of(head, d_k)) =
                attend(own_q, shared(cache.keys), shared(cache.values));
        }
        return dot(z, weight(name + ".w_o.weight"));
    }

    // Chapter 28: SwiGLU. One matrix makes both the gates and the values that they multiply.
    Vector feed_forward(const string& name, const Vector& x) const {
        const Vector both = dot(x, weight(name + ".expand.weight"));
        const Vector gate = xt::view(both, xt::range(size_t{0}, shape.d_ff));
        const Vector value = xt::view(both, xt::range(shape.d_ff, 2 * shape.d_ff));
        const Vector hidden = gate / (1.0F + xt::exp(-gate)) * value;
        return dot(hidden, weight(name + ".contract.weight"));
    }

    // One token goes in, and the logits of the next come out. Each += is a residual connection.
    Vector logits_after(size_t token, size_t position) {
        Vector x = xt::view(weight("embedding.table"), token);
        for (size_t i = 0; i < caches.size(); ++i) {
            const string layer = "stack." + std::to_string(i);
            Vector h = rms_norm(layer + ".self_attention_norm", x);
            x += attention(layer + ".self_attention", h, caches[i], position);
            h = rms_norm(layer + ".feed_forward_norm", x);
            x += feed_forward(layer + ".feed_forward", h);
        }
        x = rms_norm("stack.final_norm", x);
        const bool tied = opened.config().classes == 0;
        return tied ? dot(weight("embedding.table"), x) : dot(x, weight("generator.weight"));
    }

    // Read the prompt. Then append the likeliest next token, until that is an end token.
    void write(clearhead::Ids text, size_t length, const clearhead::Tokenizer& tokenizer) {
        const Matrix empty = xt::zeros<float>({length, shape.shared_heads() * d_k});
        caches.assign(opened.config().layers, {empty, empty});
        for (size_t position = 0; position < text.size() && text.size() < length; ++position) {
            const Vector logits = logits_after(text[position], position);
            const size_t next = std::max_element(logits.begin(), logits.end()) - logits.begin();
            if (position + 1 == text.size() && !opened.special_ids().is_end(next)) {
                text.push_back(next);
                std::cout << tokenizer.spelling(next) << std::flush;
            }
        }
    }
};

bool is_plain_llama(const clearhead::StackConfig& model) {
    using namespace clearhead;
    const LayerShape& layer = model.layer;
    return model.positions == PositionScheme::rope && model.embedding_scale == 1 &&
           !model.has_start && layer.norm == Norm::pre && layer.norm_kind == NormKind::rms &&
           layer.gated && layer.activation == ActivationKind::silu && !layer.biases &&
           !layer.head_norm && layer.experts == 0 && layer.rope_stretch == 1;
}

}  // namespace

int main(int argc, char** argv) try {
    using namespace clearhead;
    require(argc == 3, "give a model's folder and a prompt");
    const TextModel model = open_model(argv[1], Architecture::decoder_only);
    Llama llama{std::get<DecoderOnly>(model.network)};
    const StackConfig& config = llama.opened.config();
    require(is_plain_llama(config), "this program runs only a plain Llama, such as SmolLM2");
    const Ids prompt = model.reader().framed(model.reader().read_raw(argv[2]));
    const size_t length = prompt.size() + 40;
    require(!prompt.empty() && length <= config.max_length, "the prompt is empty or too long");
    llama.write(prompt, length, model.reader());
    std::cout << '\n';
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
