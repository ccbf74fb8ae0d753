#include <memory>

#include "clearhead/formats/import/packed_copy.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/models/fewer_bits.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/error.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct CompactOptions {
    std::string model;
    std::string out;
    Size bits = 0;
};

void run_compact(const CompactOptions& options) {
    require_new_folder(options.out);
    const ModelFolder folder = open_in_bits(options.model, options.bits, 0);
    if (!folder.published) {
        save_text_model(merged(folder), options.out,
                        options.bits > 0 ? Precision::single : Precision::half);
        return;
    }
    require(options.bits > 0, "{} is a published model or rests on one; give --bits 8 or --bits 4",
            options.model);
    const TextModel model = merged(folder);
    round_weights(model.model().parameters(), options.bits);  // any that an adapter has replaced
    replace_files(options.out, [&](const Path& draft) {
        detail::write_packed_copy(model, options.bits, folder.base, draft);
    });
}

}  // namespace

void add_compact(CommandLine& app) {
    const auto options = std::make_shared<CompactOptions>();
    CommandLine command = app.add_subcommand(
        "compact", "Copy a model in 16, 8 or 4 bits, and without its checkpoint");
    add_model_option(command, options->model);
    add_out_option(command, options->out, "DIR", "A new folder");
    add_bits_option(command, options->bits);
    command.footer(R"help(Examples:
  clearhead compact --model runs/tiny --out my-model
  clearhead compact --model "$(./run model smollm)" --bits 8 --out smollm-8)help");
    command.callback([options] { run_compact(*options); });
}

}  // namespace clearhead::cli
