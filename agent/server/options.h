#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace loomglass::agent {

/// What follows the `=` of `-agentpath`, separated by commas.
struct Options {
    /// Throws `std::invalid_argument` on anything that it does not know.
    static Options parse(std::string_view text);

    /// `full`: hold a debugger's capabilities. It has no effect on an attach.
    bool full = false;
    /// `budget=PERCENT`: the share of one core that automatic refreshes may use.
    double cpuBudget = 0.10;
    /// `stacks=jvmti`: never read the VM's memory.
    bool jvmtiOnly = false;
    /// `record=FILE` and `record-limit=MEGABYTES`; 0 is no limit.
    std::string recordPath;
    std::uint64_t recordLimit = 0;
};

} // namespace loomglass::agent
