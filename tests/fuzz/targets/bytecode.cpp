#include "agent/probes/locals/slot_flow.h"
#include "tests/fuzz/target.h"

#include <classfile_constants.h>

namespace loomglass::fuzz {

void runBytecode(std::string_view input) {
    Choices choices(input);
    std::vector<hotspot::Handler> handlers(choices.below(4));
    for (hotspot::Handler& handler : handlers) {
        const auto place = [&] { return static_cast<std::uint16_t>(choices.below(256)); };
        handler = {place(), place(), place()};
    }
    const auto bci = static_cast<std::int64_t>(choices.below(256)) - 1;
    const auto slot = static_cast<int>(choices.below(6));
    std::vector<std::uint8_t> code;
    for (const std::uint8_t byte : choices.bytes(1 + choices.below(256))) {
        code.push_back(byte < Choices::firstRareByte ? byte % (JVM_OPC_MAX + 1)
                                                     : choices.raw<char>());
    }
    std::optional<agent::SlotFlow> flow;
    try {
        flow.emplace(code, handlers);
    } catch (const std::exception&) {
        return;
    }
    if (!code.empty()) {
        flow->isLive(bci, slot);
        require(flow->lastStores(bci, slot).find_first_not_of("IJFDL?^") == std::string::npos,
                "a slot holds a kind of value that exists");
    }
}

} // namespace loomglass::fuzz
