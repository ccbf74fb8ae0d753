#include "clearhead/platform/machine.hpp"
#include "clearhead/tensor/error.hpp"
#include "cli/commands.hpp"
#include "program/program.hpp"

int main(int argc, char** argv) {
    using namespace clearhead;
    keep_freed_memory();
    CommandLine app("Train and run Transformers.", "clearhead");
    app.add_version(CLEARHEAD_VERSION);
    app.footer("Each command has its own --help, with examples.");
    cli::add_train(app);
    cli::add_sweep(app);
    cli::add_translate(app);
    cli::add_generate(app);
    cli::add_chat(app);
    cli::add_fill(app);
    cli::add_classify(app);
    cli::add_embed(app);
    cli::add_tokenize(app);
    cli::add_score(app);
    cli::add_bleu(app);
    cli::add_attention(app);
    cli::add_compact(app);
    cli::add_export(app);
    return run_program(app, argc, argv, [&] {
        require(app.has_chosen(), "name a command, such as train (see --help)");
    });
}
