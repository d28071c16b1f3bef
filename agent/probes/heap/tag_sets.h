#pragma once

#include "agent/probes/heap/class_table.h"
#include "agent/protocol/heap_generated.h"

#include <array>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

namespace loomglass::agent {

struct ObjectTally {
    std::int64_t count = 0;
    std::int64_t bytes = 0;

    void add(std::int64_t size) {
        ++count;
        bytes += size;
    }
};

/// Named sets of objects, which count down as the collector frees them. They keep no object alive.
/// Only the worker calls this.
class TagSets {
public:
    static constexpr std::size_t maxSets = 32;
    /// A bit for each set.
    using Mask = std::uint32_t;
    static constexpr Mask anySet = ~Mask{0};

    TagSets(JavaVM* vm, ClassTable& classes);

    /// Throws if `add` would refuse this name, so that no pause is spent in vain.
    void checkRoomFor(const std::string& name) const;
    /// `set` has the name, the source and the pause.
    const wire::TagSetT& add(jvm::Jni jni, wire::TagSetT set, std::span<const jobject> objects);
    void remove(jvm::Jni jni, const std::string& name);

    /// Throws if there is no such set.
    Mask maskOf(const std::string& name) const { return Mask{1} << slotOf(name); }
    /// A local reference. Throws if it has been freed.
    jobject object(jvm::Jni jni, std::uint64_t number) const;
    wire::TaggedObjectsT list(jvm::Jni jni, Mask sets, std::uint64_t after, std::size_t limit);
    /// The references are good only during the call.
    void forEachObject(jvm::Jni jni, Mask sets, const std::function<void(jobject)>& visit) const;
    std::map<ClassId, ObjectTally> byClass(jvm::Jni jni);

    /// Notes the counts of this moment, and says whether the sets differ from the last time.
    bool sample(jvm::Jni jni);
    /// HotSpot loses the `ObjectFree` events that are pending when another environment walks the
    /// heap. This looks at up to `most` objects, in turn, for such deaths.
    void sweep(jvm::Jni jni, std::size_t most = SIZE_MAX);
    wire::TagSetsT describe() const;

private:
    struct Member {
        std::uint64_t number = 0;
        jweak object = nullptr;
        std::int64_t bytes = 0;
        ClassId type = 0;
        /// 0 once it has been freed or untagged.
        Mask sets = 0;
    };

    static void JNICALL objectFreed(jvmtiEnv* env, jlong tag);

    std::size_t slotOf(const std::string& name) const;
    /// The position of the first member with this number or a higher one.
    std::size_t positionOf(std::uint64_t number) const;
    Member* memberWith(jlong tag);
    void join(jvm::Jni jni, jobject object, std::size_t slot);
    void leave(Member& member, Mask sets);
    void takeDeaths(jvm::Jni jni);

    jvm::Jvmti jvmti_;
    ClassTable& classes_;
    std::array<std::optional<wire::TagSetT>, maxSets> sets_;
    std::array<ObjectTally, maxSets> alive_{};
    bool changed_ = false;

    /// By rising number.
    std::deque<Member> members_;
    std::size_t gone_ = 0;
    std::size_t nextToSweep_ = 0;
    std::uint64_t lastNumber_ = 0;

    /// The tags that `ObjectFree` has brought, on any thread. There is always room for all.
    std::mutex deathsMutex_;
    std::vector<jlong> deaths_;
};

} // namespace loomglass::agent
