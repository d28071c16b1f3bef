#include "app/cli/command.h"
#include "app/reports/terminal_text.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace loomglass::cli {
namespace {

constexpr int errorExitCode = 2;

std::string refuseUnlessPositive(const std::string& text) {
    double number = 0;
    const bool fits = CLI::detail::lexical_cast(text, number) && number > 0 && number < 1e18;
    return fits ? "" : '"' + text + "\" is not a number above 0";
}

void declareParameter(CLI::App& app, const Parameter& parameter) {
    const auto add = [&]<class Value>(Value* variable) {
        if constexpr (std::is_same_v<Value, bool>) {
            return app.add_flag(parameter.name, *variable, parameter.help);
        } else {
            CLI::Option* option = app.add_option(parameter.name, *variable, parameter.help);
            if constexpr (std::is_arithmetic_v<Value>) {
                option->check(refuseUnlessPositive);
            }
            if (*variable != Value{}) {
                option->capture_default_str();
            }
            return option->type_name(parameter.valueName);
        }
    };
    CLI::Option* option = std::visit(add, parameter.variable)->required(parameter.required);
    if (!parameter.choices.empty()) {
        option->check(CLI::IsMember(parameter.choices));
    }
}

int runCommandLine(int argc, char** argv) {
    CLI::App app("Shows what a JVM's virtual threads are doing, and why they are stuck.",
                 "loomglass-cli");
    app.set_version_flag("--version", "loomglass-cli " LOOMGLASS_VERSION);
    app.set_help_all_flag("--help-all", "Print the help of every command and exit");
    app.require_subcommand(0, 1);
    app.get_formatter()->label("REQUIRED", "");

    // CLI11 would take a word such as "[a,b]" apart, so it does not see what is passed on.
    char** const end = argv + argc;
    char** const dashes = std::find(argv, end, std::string_view("--"));
    std::vector<std::string>* passedOn = nullptr;

    bool json = false;
    Command* chosen = nullptr;
    const auto commands = allCommands();
    app.add_flag("--json", json)->group("");
    for (const auto& command : commands) {
        const Usage usage = command->usage();
        CLI::App* sub = app.add_subcommand(usage.name, usage.summary);
        for (const Parameter& parameter : usage.parameters) {
            declareParameter(*sub, parameter);
        }
        sub->add_flag("--json", json, "Print one JSON document");
        sub->callback([&chosen, &command] { chosen = command.get(); });
        if (usage.passedOn && dashes != end && usage.name == argv[1]) {
            passedOn = usage.passedOn;
        }
    }

    try {
        app.parse(passedOn ? static_cast<int>(dashes - argv) : argc, argv);
    } catch (const CLI::Success& helpOrVersion) {
        return app.exit(helpOrVersion);
    } catch (const CLI::ParseError& error) {
        throw std::runtime_error(std::string(error.what()) + "\nRun with --help to see the usage.");
    }
    if (!chosen) {
        std::cerr << app.help();
        return errorExitCode;
    }
    if (passedOn) {
        passedOn->insert(passedOn->end(), dashes + 1, end);
    }

    Console console(json);
    const int exitCode = chosen->run(console);
    if (!std::cout.flush()) {
        throw std::runtime_error("Cannot write to standard output.");
    }
    return exitCode;
}

} // namespace
} // namespace loomglass::cli

int main(int argc, char** argv) {
    try {
        return loomglass::cli::runCommandLine(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "loomglass-cli: " << loomglass::terminalLines(error.what()) << '\n';
        return loomglass::cli::errorExitCode;
    }
}
