#include "tests/ui/support/fake_session.h"

namespace loomglass::test {
namespace {

class FakeCensus : public CensusPort {
public:
    explicit FakeCensus(FakeSession& session) : session_(session) {}

    void setWatching(bool on) override { session_.watching = on; }
    SnapshotPtr refresh(const Work& /*work*/) override { return session_.publish(); }

    SnapshotPtr findUnlisted(const Work& /*work*/) override {
        for (auto& left = session_.builder.store().draft().census.unlisted; left > 0; --left) {
            session_.builder.add("found", ThreadState::Wait, "shop.Hidden.run");
        }
        return session_.publish();
    }

private:
    FakeSession& session_;
};

} // namespace

FakeSession::FakeSession() {
    addPort(std::make_unique<FakeCensus>(*this));
    builder.store().draft().target.name = "fake";
    builder.store().draft().time = std::chrono::system_clock::now();
}

SnapshotPtr FakeSession::publish() {
    Snapshot& draft = builder.store().draft();
    draft.time += std::chrono::seconds(1);
    draft.now += std::chrono::seconds(1) / tickLength;
    SnapshotPtr snapshot = builder.publish();
    const std::scoped_lock lock(mutex_);
    history_.add(snapshot);
    listener_();
    return snapshot;
}

void FakeSession::end(std::string reason) {
    const std::scoped_lock lock(mutex_);
    endReason_ = std::move(reason);
    listener_();
}

SnapshotPtr FakeSession::latest() const {
    const std::scoped_lock lock(mutex_);
    return history_.latest();
}

std::vector<Moment> FakeSession::moments() const {
    const std::scoped_lock lock(mutex_);
    return history_.moments();
}

SnapshotPtr FakeSession::at(WallTime time, const Work& /*work*/) const {
    const std::scoped_lock lock(mutex_);
    return history_.at(time);
}

std::string FakeSession::endReason() const {
    const std::scoped_lock lock(mutex_);
    return endReason_;
}

void FakeSession::onChange(std::function<void()> listener) {
    const std::scoped_lock lock(mutex_);
    listener_ = std::move(listener);
}

} // namespace loomglass::test
