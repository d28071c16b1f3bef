#include "app/session/live_session.h"

#include "agent/protocol/recording_generated.h"
#include "app/session/live_feature.h"
#include "app/session/live_history.h"

namespace loomglass {
namespace {

class LiveSession : public Session {
public:
    explicit LiveSession(LiveTarget target)
        : keepAlive_(std::move(target.keepAlive)),
          history_(target.source, target.pid),
          link_(std::move(target.socket)),
          decoder_(target.source, target.pid, [this](SnapshotPtr snapshot) {
              history_.add(std::move(snapshot));
              notify();
          }) {
        const LiveContext context{
            link_, *this, target.source,
            [this](AgentLink::OnMessage tap) { taps_.push_back(std::move(tap)); },
            [this] { notify(); }};
        for (auto& port : makeLivePorts(context)) {
            addPort(std::move(port));
        }
        link_.start(
            [this](const protocol::Message& message) {
                for (const auto& tap : taps_) {
                    tap(message);
                }
                if (history_.keep(message)) {
                    link_.post(protocol::Message::pack(wire::DemandKeyframeT{}));
                }
                decoder_.feed(message);
            },
            [this](std::string reason) { end(std::move(reason)); });
    }

    ~LiveSession() override {
        link_.close();
        dropPorts();
    }

    SnapshotPtr latest() const override { return history_.latest(); }

    std::vector<Moment> moments() const override { return history_.moments(); }

    SnapshotPtr at(WallTime time, const Work& work) const override {
        return history_.at(time, work);
    }

    std::string endReason() const override {
        const std::scoped_lock lock(stateMutex_);
        return endReason_;
    }

    std::vector<std::string> warnings() const override { return {}; }

    void onChange(std::function<void()> listener) override {
        const std::scoped_lock lock(listenerMutex_);
        listener_ = std::move(listener);
    }

private:
    void end(std::string reason) {
        {
            const std::scoped_lock lock(stateMutex_);
            endReason_ = std::move(reason);
        }
        notify();
    }

    void notify() {
        const std::scoped_lock lock(listenerMutex_);
        if (listener_) {
            listener_();
        }
    }

    std::shared_ptr<void> keepAlive_;
    mutable LiveHistory history_;
    mutable std::mutex stateMutex_;
    std::string endReason_;
    std::mutex listenerMutex_;
    std::function<void()> listener_;
    AgentLink link_;
    StreamDecoder decoder_;
    std::vector<AgentLink::OnMessage> taps_;
};

} // namespace

SessionPtr openLiveSession(LiveTarget target) {
    return std::make_shared<LiveSession>(std::move(target));
}

} // namespace loomglass
