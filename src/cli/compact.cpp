#include <memory>

#include "clearhead/formats/adapter_folder.hpp"
#include "clearhead/formats/import/published.hpp"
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
    require(!is_published(base_of(options.model)),
            "{} is a published model or rests on one, and compact copies only those that Clearhead "
            "trained",
            options.model);
    save_text_model(open_model(options.model), options.out, Precision::half);
}

}  // namespace

void add_compact(CLI::App& app) {
    const auto options = std::make_shared<CompactOptions>();
    CLI::App& command = *app.add_subcommand(
        "compact", "Copy a model in half precision and without its checkpoint, for sharing");
    add_model_option(command, options->model);
    add_out_option(command, options->out, "DIR", "A new folder");
    command.footer(R"(Example:
  clearhead compact --model runs/tiny --out my-model)");
    command.callback([options] { run_compact(*options); });
}

}  // namespace clearhead::cli
