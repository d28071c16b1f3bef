#include "tests/fuzz/target.h"

#include <filesystem>
#include <fstream>
#include <iostream>

namespace {

namespace fuzz = loomglass::fuzz;

const fuzz::Target* chosenTarget = nullptr;

void writeSeeds(const std::filesystem::path& corpus) {
    constexpr std::uint32_t count = 100;
    const auto seeds = chosenTarget->seeds ? chosenTarget->seeds() : std::vector<std::string>();
    std::filesystem::create_directories(corpus);
    for (std::uint32_t number = 0; number < count; ++number) {
        std::ofstream(corpus / ("seed-" + std::to_string(number)))
            << fuzz::seededInput(seeds, number);
    }
}

} // namespace

/// `loomglass-fuzz --TARGET CORPUS [libFuzzer's flags]` fuzzes, and with a file in place of the
/// corpus runs that one input. Without a target, it lists them.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
    const std::span arguments(*argv, *argc);
    for (const fuzz::Target& target : fuzz::targets()) {
        if (arguments.size() < 3) {
            std::cout << target.name << '\n';
        } else if (arguments[1] == "--" + std::string(target.name)) {
            chosenTarget = &target;
        }
    }
    if (chosenTarget == nullptr) {
        std::exit(arguments.size() < 3 ? 0 : 2);
    }
    if (!std::filesystem::is_regular_file(arguments[2])) {
        writeSeeds(arguments[2]);
    }
    return 0;
}

/// The leak checker cannot see what a JVM still points to.
// NOLINTNEXTLINE(readability-identifier-naming): the sanitizer sets the name.
extern "C" int __lsan_is_turned_off() {
    return chosenTarget != nullptr && chosenTarget->needsJvm ? 1 : 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    chosenTarget->run({data, size});
    return 0;
}
