#pragma once

#include "models/ports/work.h"
#include "models/store/history.h"

namespace loomglass {

/// Something that only some sessions can do, such as reading locals.
class Port {
public:
    virtual ~Port() = default;
};

/// Asks a running JVM for its threads.
class CensusPort : public Port {
public:
    /// Turns automatic refreshes on or off. They start off. Returns at once.
    virtual void setWatching(bool on) = 0;
    /// Takes a census now, at full speed.
    virtual SnapshotPtr refresh(const Work& work) = 0;
    /// Walks the heap, which pauses the target, for threads that the JVM does not list; refreshes.
    virtual SnapshotPtr findUnlisted(const Work& work) = 0;
};

/// One JVM, recording or dump that is open. Every member may be called from any thread.
class Session {
public:
    virtual ~Session() = default;

    /// Null until a live session has had its first census.
    virtual SnapshotPtr latest() const = 0;
    virtual std::vector<Moment> moments() const = 0;
    /// The snapshot that is nearest before `time`. It carries its own, true time.
    virtual SnapshotPtr at(WallTime time, const Work& work) const = 0;

    /// Why a live session gets no more data, as a sentence; empty while it does, and for files.
    virtual std::string endReason() const = 0;
    /// What users must know about the data, such as that a file was cut short.
    virtual std::vector<std::string> warnings() const = 0;

    /// Calls `listener`, on another thread, whenever any of the above has changed. Once this
    /// returns, the listener that it replaces is no longer running.
    virtual void onChange(std::function<void()> listener) = 0;

    /// Null if this session cannot do that, as a file cannot refresh.
    template <class Wanted>
    Wanted* port() const {
        for (const auto& each : ports_) {
            if (auto* wanted = dynamic_cast<Wanted*>(each.get())) {
                return wanted;
            }
        }
        return nullptr;
    }

protected:
    void addPort(std::unique_ptr<Port> port) { ports_.push_back(std::move(port)); }
    /// For a session whose ports use its members, before those go.
    void dropPorts() { ports_.clear(); }

private:
    std::vector<std::unique_ptr<Port>> ports_;
};

using SessionPtr = std::shared_ptr<Session>;

} // namespace loomglass
