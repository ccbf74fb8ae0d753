#include "costs.hpp"

#include <chrono>
#include <span>

#include "clearhead/decode/generation.hpp"
#include "clearhead/decode/groups.hpp"
#include "clearhead/formats/corpus_files.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/models/fewer_bits.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/tensor/rounding.hpp"
#include "clearhead/text/batches.hpp"
#include "common/tables.hpp"

namespace clearhead::ch39 {
namespace {

/// The logits for the second half of each of up to six windows, whose first half is only context.
std::vector<Matrix> logits_on(const TextModel& model, const Ids& ids) {
    const SingleStack& network = model.single_stack();
    const Size window = std::min<Size>(512, network.config().max_length);
    require(ids.size() >= window, "the text needs at least {} tokens", window);
    std::vector<Matrix> logits;
    for (Size first = 0; first + window <= ids.size() && logits.size() < 6; first += window) {
        const Matrix states =
            network.stack.states(items_in(ids, {first, window - 1}), Mask::causal()).release();
        logits.push_back(
            network.stack
                .outputs(
                    Tensor(Block(states).take_rows({window / 2, (window - 1) - window / 2}).copy()))
                .release());
    }
    return logits;
}

double tokens_per_second(const TextModel& model, Size threads) {
    const auto start = std::chrono::steady_clock::now();
    const Generated written =
        generate(model, "Once", {.tokens = 64, .sampling = {0}, .threads = threads});
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return static_cast<double>(written.tokens.size() + (written.ended ? 1 : 0)) / taken.count();
}

}  // namespace

void Drift::add(const Matrix& exact, const Matrix& rounded) {
    const Matrix log_p = log_softmax_rows(exact);
    const Matrix gaps = log_p - log_softmax_rows(rounded);
    const Matrix p = softmax_rows(exact);
    for (Size i = 0; i < rows(exact); ++i) {
        divergence += row_dot(row(p, i), row(gaps, i));
        agreements += row_argmax(row(exact, i)) == row_argmax(row(rounded, i)) ? 1 : 0;
        ++count;
    }
}

Matrix rounded_in_spans(const Matrix& w, Size bits, Size span) {
    require(rows(w) % block_size == 0, "a column must be whole blocks");
    Matrix numbers = transposed(w).copy();  // so that each column's weights lie together
    for (Size first = 0; first < numbers.size(); first += span) {
        const std::span<Real> some(numbers.data() + first, std::min(span, numbers.size() - first));
        const auto [lowest, highest] = std::ranges::minmax(some);
        for (Size done = 0; done < some.size(); done += block_size) {
            WeightBlock part{};
            std::copy_n(&some[done], block_size, part.begin());
            const RoundedBlock block =
                round_between(part, std::min(lowest, 0.0F), std::max(highest, 0.0F), bits);
            for (Size i = 0; i < block_size; ++i) {
                some[done + i] = block.scale * (static_cast<float>(block.q[i]) - block.zero);
            }
        }
    }
    return transposed(numbers).copy();
}

void show_translator() {
    const Translator exact = load_translator(shipped_model_folder());
    const Corpus captions = built_in_corpus("de-en", Split::test);
    Sentences sources;
    Sentences targets;
    for (const auto& [source, target] : encode_corpus(captions, *exact.tokenizer, 100).examples) {
        if (sources.packing().size() < 100) {
            sources.add(source);
            targets.add(target);
        }
    }
    const Matrix wanted = exact.model.logits(sources, targets).release();
    example::Table table{{"bits", "32 weights", "128 weights", "a whole matrix"}};
    for (const Size bits : {8, 4, 3, 2}) {
        table.push_back({std::to_string(bits)});
        for (const Size span : {block_size, 4 * block_size, Size{1} << 30U}) {
            const Transformer model = exact.model.clone();
            for (auto [name, weight] : model.parameters().all()) {
                if (weight.role() == TensorRole::matrix) {
                    weight.assign(rounded_in_spans(weight.value(), bits, span));
                }
            }
            Drift drift;
            drift.add(wanted, model.logits(sources, targets).value());
            table.back().push_back(format_number(drift.divergence / drift.count, 4));
        }
    }
    print_heading("The translator");
    fmt::print("\nKL divergence per token, by the number of weights that share a scale\n");
    print_table(table);
}

void show_language_model(const Path& folder, const Path& text, Size threads) {
    const UsingProducts products({.threads = threads});
    std::vector<Matrix> exact;
    example::Table table{{"bits", "MB", "tokens/s", "GB/s", "KL", "same choice"}};
    for (const Size bits : {32, 16, 8, 4}) {
        tell("running in {} bits", bits);
        const TextModel model = merged(read_model_folder(folder, {}, bits < 32 ? bits : 0));
        require(model.architecture() == Architecture::decoder_only,
                "--model must be a language model");
        for (Parameter weight : model.model().parameters().all()) {
            if (bits == 32) {
                weight.tensor.assign(weight.tensor.numbers());
            }
        }
        const std::vector<Matrix> logits =
            logits_on(model, model.reader().read_raw(read_text(text)));
        exact = exact.empty() ? logits : exact;
        Drift drift;
        for (Size i = 0; i < logits.size(); ++i) {
            drift.add(exact[i], logits[i]);
        }
        const auto megabytes = static_cast<double>(weight_bytes(model.model().parameters())) / 1e6;
        const double speed = tokens_per_second(model, threads);
        table.push_back({std::to_string(bits), format_number(megabytes, 0), format_number(speed, 1),
                         format_number(megabytes * speed / 1000, 1),
                         format_number(drift.divergence / drift.count, 5),
                         example::percent(drift.agreements / drift.count, 1)});
    }
    print_heading("A language model");
    print_table(table);
}

}  // namespace clearhead::ch39
