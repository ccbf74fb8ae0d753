#include <memory>

#include "clearhead/formats/model_folder.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/error.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct CompactOptions {
    std::string model;
    std::string out;
};

void run_compact(const CompactOptions& options) {
    require_new_folder(options.out);
    const ModelFolder folder = read_model_folder(options.model);
    require(!folder.published,
            "{} is a published model or rests on one, and compact copies only those that Clearhead "
            "trained",
            options.model);
    save_text_model(merged(folder), options.out, Precision::half);
}

}  // namespace

void add_compact(CommandLine& app) {
    const auto options = std::make_shared<CompactOptions>();
    CommandLine command = app.add_subcommand(
        "compact", "Copy a model in half precision and without its checkpoint, for sharing");
    add_model_option(command, options->model);
    add_out_option(command, options->out, "DIR", "A new folder");
    command.footer(R"(Example:
  clearhead compact --model runs/tiny --out my-model)");
    command.callback([options] { run_compact(*options); });
}

}  // namespace clearhead::cli
