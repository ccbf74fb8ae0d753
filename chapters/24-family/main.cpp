// Chapter 24: an encoder that fills in blanks, and a decoder that writes captions.

#include <fmt/format.h>

#include <string>

#include "24-family/blanks.hpp"
#include "24-family/by_hand.hpp"
#include "24-family/family.hpp"
#include "24-family/writing.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/report/print.hpp"
#include "common/tables.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch24;

namespace {

Labels training_row(const std::string& name, const Model& model, const Metrics& metrics) {
    Size answers = 0;
    for (const StepMetrics& step : metrics) {
        answers += step.tokens;
    }
    return {name, std::to_string(model.parameters().count()), std::to_string(metrics.size()),
            std::to_string(answers), format_number(metrics.back().validation_loss.value_or(0), 2)};
}

/// Gives the same blanks to both models, and to three ways of counting.
void show_blanks(const EncoderOnly& encoder, const DecoderOnly& decoder, const Captions& text) {
    example::Neighbours seen(text.tokenizer->size());
    for (const Ids& caption : text.train) {
        seen.add(caption);
    }
    example::Table table = {{"filler", "sees", "right", "loss"}};
    Marks marks;
    const auto mark = [&](const std::string& name, const std::string& sees, const Filler& filler) {
        marks = mark_blanks(filler, text.test, text.tokenizer->size());
        table.push_back(
            {name, sees, example::percent(marks.accuracy, 1), format_number(marks.loss, 2)});
    };
    mark("commonest word", "nothing", by_counting(seen, 0));
    mark("bigram", "one token on the left", by_counting(seen, 1));
    mark("decoder", "all on the left", by_decoder(decoder));
    mark("two bigrams", "one token on each side", by_counting(seen, 2));
    mark("encoder", "all on both sides", by_encoder(encoder));
    print_heading("Filling blanks");
    fmt::print("\n{} blanks in the test text, one at a time\n", marks.blanks);
    print_table(table);
}

void show_captions(const DecoderOnly& decoder, const Tokenizer& words, const std::string& prompt,
                   Size count, const SamplingSettings& how, Size seed) {
    print_heading(fmt::format("Model-written captions: temperature {}, top-k {}", how.temperature,
                              how.top_k));
    fmt::print("\n");
    for (const Ids& caption : write_captions(decoder, words.encode(prompt), count, how, seed)) {
        fmt::print("  {}\n", displayable(words.decode(caption)));
    }
}

void run_experiment(const example::Experiment& run, const std::string& data,
                    const SamplingSettings& sampling) {
    run.prepare();
    print_heading("Training");
    fmt::print("\n");
    const example::Splits splits = example::multi30k_or_built_in(data, "de-en", "de-en");
    const Captions text = captions_of(splits);
    const Tokenizer& words = *text.tokenizer;
    fmt::print("{} captions of {} tokens in all, in a vocabulary of {}\n", text.train.size(),
               text.train_tokens, words.size());
    EncoderOnly encoder(stack_shape(words.size() + 1), run.seed);  // + 1 for the mask token
    DecoderOnly decoder(stack_shape(words.size()), run.seed);
    print_table({{"model", "parameters", "steps", "tokens asked for", "validation loss"},
                 training_row("encoder", encoder, train_encoder(encoder, text, run)),
                 training_row("decoder", decoder, train_decoder(decoder, text, run))});
    if (!run.out.empty()) {
        save_text_model({encoder, text.tokenizer}, Path(run.out) / "encoder");
        save_text_model({decoder, text.tokenizer}, Path(run.out) / "decoder");
    }
    show_blanks(encoder, decoder, text);
    show_captions(decoder, words, "", 5, sampling, run.seed);
    const std::string prompt = splits.built_in ? "A dog" : "Two dogs";  // words that it knows
    show_captions(decoder, words, prompt, 2, {.temperature = 0}, run.seed);
    show_captions(decoder, words, prompt, 3, {.temperature = 1.5}, run.seed);
    show_captions(decoder, words, prompt, 3, {.temperature = 1.5, .top_k = 5}, run.seed);
}

}  // namespace

int main(int argc, char** argv) {
    example::Experiment run;
    SamplingSettings sampling{.temperature = 0.8};
    std::string data;
    CommandLine app("Chapter 24: an encoder fills in blanks, and a decoder writes captions.");
    run.add_options(app);
    app.option("--out").description("Save both models in this folder");
    app.add_option("--temperature", sampling.temperature, "Divides the logits; 0 is greedy")
        .show_default();
    app.add_option("--top-k", sampling.top_k, "Draw from this many tokens; 0 for all, 1 is greedy")
        .within(0, 1'000'000);
    app.add_option("--data", data, "A German-English corpus with Multi30k's file names");
    app.footer("Example: ch24 --out runs/family --top-k 5");
    return run_program(app, argc, argv, [&] {
        require_valid(sampling);
        show_by_hand(sampling, run.seed);
        if (!run.by_hand) {
            run_experiment(run, data, sampling);
        }
    });
}
