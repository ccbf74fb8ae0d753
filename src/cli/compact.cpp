#include <memory>

#include "clearhead/formats/model_folder.hpp"
#include "clearhead/platform/replacing.hpp"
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
    save_compact(open_in_bits(options.model, options.bits, 0), options.bits, options.out);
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
