#include "cli/training_options.hpp"

#include <algorithm>

#include "clearhead/runs/recipe.hpp"
#include "cli/commands.hpp"
#include "cli/pairs_options.hpp"

namespace clearhead::cli {
namespace {

Option add_data_option(CommandLine& command, const std::string& flag, std::string& value,
                       const char* type, const char* help) {
    // An empty name, as an unset shell variable gives, must not select the built-in corpus.
    return command.add_option(flag, value, help).type_name(type).group("Data").not_empty();
}

/// Two files, or one of pairs. Neither goes with `--data`.
void add_file_pair(CommandLine& command, const std::string& split, FilePair& files,
                   const char* help) {
    const std::string flag = "--" + split;
    const Option source = add_data_option(command, flag + "-source", files.source, "FILE", help);
    const Option target =
        add_data_option(command, flag + "-target", files.target, "FILE", "Their translations");
    target.needs(source);
    source.needs(target).excludes("--data");
    add_data_option(command, flag + "-pairs", files.pairs, "FILE",
                    "Or both in one table, or JSON Lines")
        .excludes("--data")
        .excludes("--pair")
        .excludes(source);
    add_data_option(command, flag + "-lines", files.lines, "FILE",
                    "Or text alone, for a single stack")
        .excludes("--data")
        .excludes("--pair")
        .excludes(source)
        .excludes(flag + "-pairs");
    command
        .add_option(split == "train" ? "--text" : flag + "-text", files.text,
                    "Or documents or folders, for a language model")
        .type_name("FILE")
        .group("Data")
        .existing_path()
        .excludes("--data")
        .excludes("--pair")
        .excludes(source)
        .excludes(flag + "-pairs")
        .excludes(flag + "-lines");
}

}  // namespace

void add_data_options(CommandLine& command, DataChoice& data) {
    add_data_option(command, "--data", data.folder, "DIR", "Folder with Multi30k's file names");
    add_data_option(command, "--pair", data.pair, "XX-YY",
                    "Source and target language (default: de-en)");
    add_file_pair(command, "train", data.train, "One sentence a line");
    add_held_out_options(command, "valid", data.valid);
    for (Option option : add_layout_options(command, data.layout)) {
        option.group("Data").excludes("--data");
    }
    command.add_flag("--as-is", data.format.as_is, "Learn JSON, a table or HTML as it stands")
        .group("Data");
    add_encoding_option(command, data.format.encoding).group("Data");
}

void add_held_out_options(CommandLine& command, const std::string& split, FilePair& files) {
    add_file_pair(command, split, files, "Held-out sentences");
}

void add_setting_options(CommandLine& command, SettingFlags& settings, const std::string& group) {
    const auto add = [&](const std::string& name, const std::string& help) {
        std::string flag = "--" + name;
        std::ranges::replace(flag, '_', '-');
        const auto keep = [&settings, name](const std::string& value) {
            settings.emplace_back(name, value);
        };
        command.add_action(flag, keep, help).type_name("X").group(group);
    };
    add("layers", "Depth of both the encoder and the decoder");
    Recipe any;
    for (const Setting& setting : settings_of(any)) {
        add(setting.name, setting.help);
    }
    command.option("--epochs").excludes("--steps");
}

}  // namespace clearhead::cli
