#include "app/session/yields_port.h"

#include "agent/protocol/yields_generated.h"
#include "models/ports/yields.h"

namespace loomglass {
namespace {

protocol::Message recordYieldsCommand(bool on) {
    return protocol::Message::pack(wire::RecordYieldsT{.on = on});
}

/// Counts the holds, which keep it alive.
class YieldsSwitch {
public:
    explicit YieldsSwitch(AgentLink& link) : link_(&link) {}

    void change(int by) {
        const std::scoped_lock lock(mutex_);
        holds_ += by;
        if (link_ != nullptr) {
            link_->post(recordYieldsCommand(holds_ > 0));
        }
    }

    void disconnect() {
        const std::scoped_lock lock(mutex_);
        link_ = nullptr;
    }

private:
    std::mutex mutex_;
    AgentLink* link_;
    int holds_ = 0;
};

class LiveYieldsPort : public YieldsPort {
public:
    explicit LiveYieldsPort(const LiveContext& context)
        : link_(context.link),
          session_(context.session),
          switch_(std::make_shared<YieldsSwitch>(link_)) {
        if (context.source == SourceKind::Launched) {
            switch_->change(+1);
        }
    }
    ~LiveYieldsPort() override { switch_->disconnect(); }

    Hold hold() override {
        switch_->change(+1);
        return {switch_.get(), [counter = switch_](void*) { counter->change(-1); }};
    }

    Hold begin(const Work& work) override {
        Hold held = hold();
        link_.call(recordYieldsCommand(true), work);
        return held;
    }

    void finish(Hold hold, const Work& work) override {
        hold.reset();
        try {
            link_.call(protocol::Message::pack(wire::FlushYieldsT{}), work);
        } catch (const std::runtime_error&) {
            // A JVM that exits has sent all that it had.
            if (session_.endReason().empty()) {
                throw;
            }
        }
    }

private:
    AgentLink& link_;
    const Session& session_;
    std::shared_ptr<YieldsSwitch> switch_;
};

} // namespace

std::unique_ptr<Port> makeYieldsPort(const LiveContext& context) {
    return std::make_unique<LiveYieldsPort>(context);
}

} // namespace loomglass
