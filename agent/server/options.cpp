#include "agent/server/options.h"

#include <charconv>
#include <ranges>
#include <stdexcept>

namespace loomglass::agent {
namespace {

std::uint64_t numberUpTo(std::uint64_t most, std::string_view option, std::string_view digits) {
    std::uint64_t number = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, number).ptr != end || number == 0 || number > most) {
        throw std::invalid_argument(std::string(option) + " needs a whole number from 1 to " +
                                    std::to_string(most) + ".");
    }
    return number;
}

} // namespace

Options Options::parse(std::string_view text) {
    Options options;
    for (const auto part : std::views::split(text, ',')) {
        const std::string_view option(part.begin(), part.end());
        const std::string_view name = option.substr(0, option.find('='));
        const std::string_view value = option.substr(std::min(name.size() + 1, option.size()));
        if (option == "full") {
            options.full = true;
        } else if (option == "stacks=jvmti") {
            options.jvmtiOnly = true;
        } else if (name == "budget") {
            options.cpuBudget = static_cast<double>(numberUpTo(100, name, value)) / 100;
        } else if (name == "record" && !value.empty()) {
            options.recordPath = value;
        } else if (name == "record-limit") {
            options.recordLimit = numberUpTo(1'000'000, name, value) * 1'000'000;
        } else if (!option.empty()) {
            throw std::invalid_argument("The agent has no option \"" + std::string(option) + "\".");
        }
    }
    return options;
}

} // namespace loomglass::agent
