#pragma once

#include "models/store/ids.h"

#include <optional>
#include <string>
#include <vector>

namespace loomglass {

enum class ResourceKind : std::uint8_t {
    Other,
    Monitor,
    Lock,
    ReadWriteLock,
    Condition,
    Semaphore,
    Latch,
    Future,
    Join,
    ClassInit,
    Socket
};

enum class Ownership : std::uint8_t { Unknown, Free, Held };

/// An object that at least one thread waits on.
struct Resource {
    ResourceKind kind = ResourceKind::Other;
    Ownership ownership = Ownership::Unknown;
    /// The object's class.
    TextId type = 0;
    /// The class being initialised, or a socket's address.
    TextId label = 0;
    /// Its identity hash code, or 0 if that is unknown.
    std::uint32_t hash = 0;
    /// Who must act first: a lock's holder, a class's initialiser, a future's runner or the thread
    /// being joined. 0 if there is none, or if the source cannot tell who it is.
    ThreadId owner = 0;
    /// A semaphore's permits, a latch's count or a read-write lock's read holds.
    std::optional<std::int64_t> count;
    /// The front of a `java.util.concurrent` queue, next thread first.
    std::vector<ThreadId> queue;
    /// The holders of a read lock, as far as they are known.
    std::vector<ThreadId> readers;
};

enum class PinReason : std::uint8_t {
    None,
    /// Inside `synchronized`, entering it, or in `Object.wait`.
    Monitor,
    /// Inside a class initialiser, or waiting for one.
    ClassInit,
    ClassLoading,
    /// Under a JNI or FFM call.
    NativeFrame,
    Unknown
};

struct Carrier {
    /// 0 if a dump shows that `mounted` is on a carrier, but not on which.
    ThreadId id = 0;
    /// The virtual thread on it, or 0.
    ThreadId mounted = 0;
    /// Every look from then on found that thread on it.
    Tick mountedSince = 0;
    std::optional<Duration> cpuTime;
    /// The part of `cpuTime` that it used from `mountedSince` on.
    Duration cpuSinceMounted{};
    PinReason pin = PinReason::None;
    /// The position of the pinning frame in the mounted thread's stack.
    std::optional<std::uint32_t> pinDepth;
    /// The class whose loading pins it; empty if that is not known.
    std::string loadedClass;
};

/// The JDK's default scheduler of virtual threads.
struct Scheduler {
    std::int32_t parallelism = 0;
    std::int32_t poolSize = 0;
    std::int64_t queued = 0;
};

} // namespace loomglass
