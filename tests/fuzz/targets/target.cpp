#include "tests/fuzz/target.h"

#include <array>
#include <random>
#include <stdexcept>

namespace loomglass::fuzz {
namespace {

/// One rare byte often gets an input refused, so most inputs have few or none.
std::string noise(std::mt19937& random) {
    const std::uint32_t wildness = std::array{0, 2, 8, 40}[random() % 4];
    std::string input(random() % 2000, '\0');
    for (char& byte : input) {
        byte =
            static_cast<char>(random() % 1000 < wildness ? 255 : random() % Choices::firstRareByte);
    }
    return input;
}

void damageText(std::string& text, std::string_view donor, std::mt19937& random) {
    const std::size_t at = random() % (text.size() + 1);
    const std::size_t length = random() % (1U << random() % 10);
    switch (random() % 4) {
    case 0:
        text.erase(at, length);
        break;
    case 1:
        text.replace(at, 1, 1, static_cast<char>(random()));
        break;
    case 2:
        text.insert(std::min(text.find_first_of("0123456789", at), text.size()), length % 20, '9');
        break;
    default:
        text.insert(at, donor.substr(random() % donor.size(), length));
    }
}

} // namespace

std::span<const Target> targets() {
    static constexpr auto all = std::to_array<Target>({
        {"ring", runRing, nullptr, 300},
        {"channel", runChannel, nullptr, 100},
        {"commands", runCommands, nullptr, 12, true},
        {"stream", runStream, nullptr, 1000},
        {"recording", runRecording, recordingSeeds, 300},
        {"dumps", runDumps, dumpSeeds, 400},
        {"filter", runFilter, filterSeeds, 1000},
        {"chunks", runChunks, nullptr, 1000, true},
        {"bytecode", runBytecode, nullptr, 2000},
    });
    return all;
}

std::string seededInput(std::span<const std::string> seeds, std::uint32_t number) {
    std::mt19937 random(number);
    if (seeds.empty()) {
        return noise(random);
    }
    std::string input = seeds[number % seeds.size()];
    for (std::uint32_t blows = random() % 6; blows > 0; --blows) {
        const std::string& donor = seeds[random() % seeds.size()];
        damageText(input, donor, random);
    }
    return input;
}

void require(bool holds, std::string_view promise) {
    if (!holds) {
        throw std::logic_error("Broken promise: " + std::string(promise));
    }
}

} // namespace loomglass::fuzz
