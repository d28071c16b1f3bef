#include "app/session/trace_port.h"

#include "agent/protocol/trace_generated.h"
#include "models/ports/traces.h"

namespace loomglass {
namespace {

class LiveTracePort : public TracePort {
public:
    explicit LiveTracePort(AgentLink& link) : link_(link) {}

    TraceId start(const TraceRequest& request, const Work& work) override {
        wire::StartTraceT command{.thread = request.thread,
                                  .method = request.method,
                                  .duration = request.duration.count(),
                                  .max_events = request.maxEvents};
        command.frame_depth = request.frameDepth;
        TraceId id = 0;
        link_.call(protocol::Message::pack(command), work, [&](const protocol::Message& reply) {
            id = reply.as<wire::TraceStarted>().id();
        });
        return id;
    }

    void stop(TraceId id, const Work& work) override {
        link_.call(protocol::Message::pack(wire::StopTraceT{.id = id}), work);
    }

private:
    AgentLink& link_;
};

} // namespace

std::unique_ptr<Port> makeTracePort(const LiveContext& context) {
    return std::make_unique<LiveTracePort>(context.link);
}

} // namespace loomglass
