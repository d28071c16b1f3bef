#pragma once

#include "models/ports/session.h"
#include "tests/support/snapshot_builder.h"

#include <atomic>
#include <mutex>

namespace loomglass::test {

/// A live session whose snapshots the test makes: edit `builder`, then `publish`.
class FakeSession : public Session {
public:
    FakeSession();

    /// One second later than the last.
    SnapshotPtr publish();
    void end(std::string reason);

    SnapshotPtr latest() const override;
    std::vector<Moment> moments() const override;
    SnapshotPtr at(WallTime time, const Work& work) const override;
    std::string endReason() const override;
    std::vector<std::string> warnings() const override { return {}; }
    void onChange(std::function<void()> listener) override;

    SnapshotBuilder builder;
    std::atomic<bool> watching = false;

private:
    mutable std::mutex mutex_;
    History history_;
    std::string endReason_;
    std::function<void()> listener_ = [] {};
};

} // namespace loomglass::test
