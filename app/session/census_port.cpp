#include "app/session/census_port.h"

#include "agent/protocol/census_generated.h"

namespace loomglass {
namespace {

class LiveCensusPort : public CensusPort {
public:
    explicit LiveCensusPort(const LiveContext& context)
        : link_(context.link), session_(context.session) {}

    void setWatching(bool on) override {
        link_.post(protocol::Message::pack(wire::WatchT{.on = on}));
    }

    SnapshotPtr refresh(const Work& work) override {
        return censusBy(protocol::Message::pack(wire::RefreshT{}), work);
    }

    SnapshotPtr findUnlisted(const Work& work) override {
        return censusBy(protocol::Message::pack(wire::FindUnlistedT{}), work);
    }

private:
    SnapshotPtr censusBy(const protocol::Message& command, const Work& work) {
        const SnapshotPtr before = session_.latest();
        link_.call(command, work);
        // A client that is far behind is left out of a census, but by its end has caught up.
        while (!session_.latest() || (before && session_.latest()->time == before->time)) {
            link_.call(protocol::Message::pack(wire::RefreshT{}), work);
        }
        return session_.latest();
    }

    AgentLink& link_;
    const Session& session_;
};

} // namespace

std::unique_ptr<Port> makeCensusPort(const LiveContext& context) {
    return std::make_unique<LiveCensusPort>(context);
}

} // namespace loomglass
