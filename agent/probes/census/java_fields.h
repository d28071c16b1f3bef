#pragma once

#include "agent/jvm/jvmti.h"
#include "agent/jvm/unsafe.h"
#include "agent/protocol/census_generated.h"

#include <array>
#include <optional>

// The JDK's private fields that a census reads. All are found by name.

namespace loomglass::agent {

struct ThreadFields {
    ThreadFields(jvm::Jni jni, const jvm::Unsafe& unsafe);

    jvm::GlobalRef type;
    jvm::Field id;
    jvm::Field name;
    /// Null in a virtual thread.
    jvm::Field holder;
    jvm::Field javaThread;
    jvm::Field container;
    jvm::Field scopes;
    jvm::Field parkBlocker;
    /// The continuation that a carrier runs.
    jvm::Field running;
};

/// Of `ConcurrentHashMap`, in which the JDK keeps its threads.
struct MapFields {
    MapFields(jvm::Jni jni, const jvm::Unsafe& unsafe);

    jvm::Field mapOfKeySet;
    jvm::Field table;
    jvm::Field hash;
    jvm::Field key;
    jvm::Field value;
    jvm::Field next;
    jvm::Field nextTable;
    jvm::Field firstOfTree;
};

struct VirtualThreadFields {
    /// Nothing until the application has made a virtual thread.
    static std::optional<VirtualThreadFields> find(jvm::Jni jni, const jvm::Unsafe& unsafe);

    /// What a thread in this state does, if it is unmounted; else `Running`.
    wire::Activity activityOf(std::int32_t value) const {
        const auto plain = static_cast<std::uint32_t>(value & ~suspendedBit);
        return plain < activities.size() ? activities[plain] : wire::Activity::Running;
    }

    jvm::GlobalRef type;
    jvm::Field state;
    jvm::Field continuation;
    jvm::Field carrier;
    jvm::Field termination;
    std::int32_t terminated = 0;
    std::int32_t suspendedBit = 0;
    std::array<wire::Activity, 32> activities{};
};

/// Only the chunk walker needs these, so a JDK that lacks them still gets a census.
struct ChunkFields {
    ChunkFields(jvm::Jni jni, const jvm::Unsafe& unsafe);

    jvm::Field tail;
    jvm::Field parent;
    jvm::Field size;
    jvm::Field sp;
    /// JDK 21.0.1 has `argsize` here, which counts from the other end.
    jvm::Field bottom;
    bool bottomIsArgumentSize = false;
    /// Any method of `StackChunk`, as a way to its class.
    jmethodID someMethod = nullptr;
};

} // namespace loomglass::agent
