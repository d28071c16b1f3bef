#include "app/target/java_command.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>

namespace loomglass {
namespace {

constexpr auto optionsWithValue = std::to_array<std::string_view>(
    {"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path",
     "--add-modules", "--limit-modules", "--add-exports", "--add-opens", "--add-reads",
     "--patch-module", "--enable-native-access", "--source", "-d", "--describe-module"});

} // namespace

std::vector<std::string> splitJavaOptions(std::string_view text) {
    std::vector<std::string> words;
    bool inWord = false;
    char closer = 0;
    for (const char c : text) {
        if (closer != 0) {
            if (c == closer) {
                closer = 0;
            } else if (inWord) {
                words.back() += c;
            }
        } else if (std::isspace(static_cast<unsigned char>(c)) != 0) {
            inWord = false;
        } else if (c == '#' && !inWord) {
            closer = '\n';
        } else {
            if (!inWord) {
                words.emplace_back();
            }
            inWord = true;
            if (c == '"' || c == '\'') {
                closer = c;
            } else {
                words.back() += c;
            }
        }
    }
    return words;
}

JavaCommand JavaCommand::parse(const std::vector<std::string>& words, const ReadFile& readFile) {
    constexpr std::string_view optionsFile = "-XX:VMOptionsFile=";
    constexpr std::string_view flagsFile = "-XX:Flags=";
    constexpr std::string_view mainModule = "--module=";
    // A file that names itself must not keep us here.
    int filesLeft = 16;

    JavaCommand command;
    std::deque<std::string> rest(words.begin(), words.end());
    while (!rest.empty() && command.main.empty()) {
        const std::string word = std::move(rest.front());
        rest.pop_front();
        if ((word.starts_with('@') || word.starts_with(optionsFile)) && filesLeft-- > 0) {
            const auto more =
                splitJavaOptions(readFile(word.substr(word[0] == '@' ? 1 : optionsFile.size())));
            rest.insert(rest.begin(), more.begin(), more.end());
        } else if (word.starts_with(flagsFile) && filesLeft-- > 0) {
            // Any other option overrides these.
            auto flags = splitJavaOptions(readFile(word.substr(flagsFile.size())));
            for (std::string& flag : flags) {
                flag.insert(0, "-XX:");
            }
            command.options.insert(command.options.begin(), flags.begin(), flags.end());
        } else if (word.starts_with(mainModule)) {
            command.main = word.substr(mainModule.size());
        } else if (!word.starts_with('-')) {
            command.main = word;
        } else if (std::ranges::count(optionsWithValue, word) > 0 && !rest.empty()) {
            rest.pop_front();
        } else {
            command.options.push_back(word);
        }
    }
    command.arguments.assign(rest.begin(), rest.end());
    return command;
}

bool JavaCommand::sets(std::string_view setting) const {
    const std::string flag(setting.substr(1));
    bool inForce = false;
    for (const std::string& option : options) {
        if (option == "-XX:+" + flag || option == "-XX:-" + flag) {
            inForce = option.ends_with(setting);
        }
    }
    return inForce;
}

} // namespace loomglass
