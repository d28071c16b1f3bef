#pragma once

#include "tests/fuzz/choices.h"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace loomglass::fuzz {

/// One way in for untrusted bytes. libFuzzer and the seeded tests both run these.
struct Target {
    std::string_view name;
    /// Returns if the input was taken or properly refused. Whatever it throws is a fault.
    void (*run)(std::string_view input);
    /// Inputs that are worth damaging; null if any bytes will do.
    std::vector<std::string> (*seeds)();
    /// How many inputs the seeded test tries.
    int shortRuns;
    /// It starts a JVM in this process: of `LOOMGLASS_FUZZ_JDK`, or 25.
    bool needsJvm = false;
};

std::span<const Target> targets();

/// The same number always gives the same input: noise, or a damaged one of `seeds`.
std::string seededInput(std::span<const std::string> seeds, std::uint32_t number);

/// Throws unless a promise of the product holds.
void require(bool holds, std::string_view promise);

void runRing(std::string_view input);
void runChannel(std::string_view input);
void runCommands(std::string_view input);
void runStream(std::string_view input);
void runRecording(std::string_view input);
void runDumps(std::string_view input);
void runFilter(std::string_view input);
void runChunks(std::string_view input);
void runBytecode(std::string_view input);

std::vector<std::string> recordingSeeds();
std::vector<std::string> dumpSeeds();
std::vector<std::string> filterSeeds();

} // namespace loomglass::fuzz
