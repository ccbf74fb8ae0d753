#include "program/command_line.hpp"

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace clearhead {
namespace {

std::string unless_count(const std::string& text) {
    errno = 0;
    std::strtoull(text.c_str(), nullptr, 0);
    const bool fits = errno != ERANGE && text.find('-') == std::string::npos;
    return fits ? "" : text + " is not a whole number in range";
}

std::string unless_finite(const std::string& text) {
    const bool finite = std::isfinite(std::strtod(text.c_str(), nullptr));
    return finite ? "" : "must be a finite number, not " + text;
}

/// CLI11 wraps −1 round to a huge count, and NaN passes its checks of a range.
void guard_numbers(CLI::App& app) {
    for (CLI::Option* option : app.get_options()) {
        if (option->get_type_name().starts_with("UINT")) {
            option->check(unless_count);
        } else if (option->get_type_name().starts_with("FLOAT")) {
            option->check(unless_finite);
        }
    }
    for (CLI::App* command : app.get_subcommands({})) {
        guard_numbers(*command);
    }
}

}  // namespace

Option Option::within(int least, int most) const {
    return Option(option_->check(CLI::Range(least, most)));
}

Option Option::within(double least, double most) const {
    return Option(option_->check(CLI::Range(least, most)));
}

Option Option::one_of(const std::vector<std::string>& words) const {
    return Option(option_->check(CLI::IsMember(words)));
}

Option Option::not_empty() const {
    return Option(
        option_->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; }));
}

Option Option::existing_file() const {
    return Option(option_->check(CLI::ExistingFile));
}

Option Option::existing_folder() const {
    return Option(option_->check(CLI::ExistingDirectory));
}

Option Option::existing_path() const {
    return Option(option_->check(CLI::ExistingPath));
}

Option Option::required() const {
    return Option(option_->required());
}

Option Option::expected(int values) const {
    return Option(option_->expected(values));
}

Option Option::delimiter(char between) const {
    return Option(option_->delimiter(between));
}

Option Option::needs(Option other) const {
    return Option(option_->needs(other.option_));
}

Option Option::excludes(Option other) const {
    return Option(option_->excludes(other.option_));
}

Option Option::excludes(const std::string& other) const {
    return Option(option_->excludes(other));
}

Option Option::show_default() const {
    return Option(option_->capture_default_str());
}

Option Option::type_name(const std::string& name) const {
    return Option(option_->type_name(name));
}

Option Option::group(const std::string& heading) const {
    return Option(option_->group(heading));
}

Option Option::description(const std::string& help) const {
    return Option(option_->description(help));
}

bool Option::given() const {
    return option_->count() > 0;
}

CommandLine::CommandLine(const std::string& description, const std::string& name)
    : app_(std::make_shared<CLI::App>(description, name)) {}

template <typename Value>
Option CommandLine::add_option(const std::string& name, Value& value, const std::string& help) {
    return Option(app_->add_option(name, value, help));
}

Option CommandLine::add_action(const std::string& name,
                               const std::function<void(const std::string&)>& use,
                               const std::string& help) {
    return Option(app_->add_option_function<std::string>(name, use, help));
}

Option CommandLine::add_flag(const std::string& name, bool& value, const std::string& help) {
    return Option(app_->add_flag(name, value, help));
}

void CommandLine::add_version(const std::string& version) {
    app_->set_version_flag("--version", version);
}

Option CommandLine::option(const std::string& name) const {
    return Option(app_->get_option(name));
}

CommandLine CommandLine::add_subcommand(const std::string& name, const std::string& description) {
    app_->require_subcommand(0, 1);
    CLI::App* command = app_->add_subcommand(name, description);  // which its parent owns
    return CommandLine(std::shared_ptr<CLI::App>(command, [](CLI::App*) {}));
}

void CommandLine::callback(std::function<void()> run) {
    app_->callback(std::move(run));
}

bool CommandLine::has_chosen() const {
    return !app_->get_subcommands().empty();
}

void CommandLine::footer(const std::string& text) {
    app_->footer(text);
}

bool CommandLine::parse(int argc, char** argv) {
    guard_numbers(*app_);
    try {
        app_->parse(argc, argv);
    } catch (const CLI::Success& request) {
        app_->exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    return true;
}

// The types that an argument may have. Size and std::uint64_t are each one of the first two.
using Text = const std::string&;
template Option CommandLine::add_option(Text, unsigned long&, Text);
template Option CommandLine::add_option(Text, unsigned long long&, Text);
template Option CommandLine::add_option(Text, int&, Text);
template Option CommandLine::add_option(Text, float&, Text);
template Option CommandLine::add_option(Text, double&, Text);
template Option CommandLine::add_option(Text, std::string&, Text);
template Option CommandLine::add_option(Text, std::filesystem::path&, Text);
template Option CommandLine::add_option(Text, std::optional<std::size_t>&, Text);
template Option CommandLine::add_option(Text, std::optional<double>&, Text);
template Option CommandLine::add_option(Text, std::optional<std::string>&, Text);
template Option CommandLine::add_option(Text, std::vector<std::size_t>&, Text);
template Option CommandLine::add_option(Text, std::vector<float>&, Text);
template Option CommandLine::add_option(Text, std::vector<std::string>&, Text);

}  // namespace clearhead
