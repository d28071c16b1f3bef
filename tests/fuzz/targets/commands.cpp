#include "agent/protocol/census_generated.h"
#include "app/session/agent_link.h"
#include "app/sources/stream/stream_decoder.h"
#include "app/target/target_tmp.h"
#include "tests/fuzz/message_maker.h"
#include "tests/fuzz/own_jvm.h"
#include "tests/fuzz/target.h"

namespace loomglass::fuzz {

void runCommands(std::string_view input) {
    constexpr int mostCommands = 24;
    OwnJvm::get();
    Choices choices(input);
    std::atomic<std::uint32_t> virtualThreads = 0;
    StreamDecoder decoder(SourceKind::Attached, 0, [&](const SnapshotPtr& snapshot) {
        virtualThreads = snapshot->count(ThreadKind::Virtual);
    });
    const LocalProcess self = LocalProcess::open(getpid()).value();
    AgentLink link(TargetTmp(self).connectToAgent());
    link.start([&](const protocol::Message& message) { decoder.feed(message); },
               [](const std::string&) {});
    for (int sent = 0; sent < mostCommands && !choices.empty(); ++sent) {
        link.post(makeMessage(choices.oneOf(tableNames()), choices));
    }
    // This throws if the agent has hung up, or if its stream cannot be decoded.
    link.call(protocol::Message::pack(wire::RefreshT{}), {});
    require(virtualThreads > 0, "the agent still takes a census");
}

} // namespace loomglass::fuzz
