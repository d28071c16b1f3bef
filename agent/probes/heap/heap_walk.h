#pragma once

#include "agent/hotspot/root_walk.h"
#include "agent/hotspot/unbuilt_threads.h"
#include "agent/protocol/heap_generated.h"
#include "agent/server/client.h"

#include <chrono>

// What all heap walks share.

namespace loomglass::agent {

/// The most objects that all tag sets together, or one walk, may tag. Each costs the target about
/// 130 bytes of native memory.
inline constexpr std::size_t maxTagged = 2'000'000;
[[noreturn]] void refuseMoreTags();

/// The tags of one walk. Its environment has no callbacks, so it can be disposed of, and that is
/// the only quick way to be rid of them all.
class ScratchTags {
public:
    explicit ScratchTags(JavaVM* vm);
    ScratchTags(const ScratchTags&) = delete;
    ScratchTags& operator=(const ScratchTags&) = delete;
    ~ScratchTags() { jvmti_->DisposeEnvironment(); }

    /// Makes a walk quicker that has about so many tags, by making their table sparse.
    void makeRoomFor(jvm::Jni jni, std::size_t tags) const;

    jvm::Jvmti jvmti() const { return jvmti_; }
    jlong get(jobject object) const;
    void set(jobject object, jlong tag) const;
    /// As local references.
    std::vector<jobject> objectsWith(jlong tag) const;

private:
    jvm::Jvmti jvmti_;
};

std::int64_t wallClockNow();
wire::HeapUseT heapUse(jvm::Jni jni);
/// What the agent allocates must not be what makes a full heap overflow.
bool hasSpareHeap(jvm::Jni jni, std::size_t bytes);

/// Runs something that pauses the target.
template <class Step>
wire::HeapPause timePause(jvm::Jni jni, Step step) {
    const std::int64_t used = heapUse(jni).used;
    const auto start = std::chrono::steady_clock::now();
    step();
    return {wallClockNow(), (std::chrono::steady_clock::now() - start).count(), used};
}

/// One reference, as a walk reports it.
struct HeapEdge {
    jvmtiHeapReferenceKind kind;
    const jvmtiHeapReferenceInfo* info;
    jlong classTag;
    jlong referrerClassTag;
    jlong size;
    jlong& tag;
    /// Null for a root.
    jlong* referrerTag;

    bool isOnStack() const {
        return kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL || kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL;
    }
    /// Both are for a reference that is on a stack.
    jlong threadTag() const { return info->stack_local.thread_tag; }
    std::int64_t threadId() const { return info->stack_local.thread_id; }
    bool isField(jint index) const {
        return kind == JVMTI_HEAP_REFERENCE_FIELD && info->field.index == index;
    }
};

/// Where on a stack a reference is.
struct StackPlace {
    StackPlace() = default;
    explicit StackPlace(const HeapEdge& edge);

    /// Null for a thread that has no Java frame.
    jmethodID method = nullptr;
    std::int64_t thread = 0;
    /// These two are -1 for a reference of native or compiled code.
    std::int32_t bci = -1;
    std::int32_t slot = -1;
};

/// Runs a walker's steps on the VM's thread, which no exception may reach. It ends the pause early
/// if one is thrown, or if the request is cancelled.
class WalkGuard {
public:
    explicit WalkGuard(const Request& request) : request_(request) {}

    template <class Step>
    jint run(Step step) noexcept {
        try {
            if (++steps_ % stepsPerCheck == 0) [[unlikely]] {
                throwIfCancelled();
            }
            return step() ? JVMTI_VISIT_OBJECTS : 0;
        } catch (...) {
            failure_ = std::current_exception();
            return JVMTI_VISIT_ABORT;
        }
    }

    void rethrow() const;

private:
    static constexpr std::uint32_t stepsPerCheck = 1U << 16;

    void throwIfCancelled() const;

    const Request& request_;
    std::uint32_t steps_ = 0;
    std::exception_ptr failure_;
};

/// A walker may throw this to end the walk, with no error.
struct WalkIsDone {};

/// Walks from the roots. `walker.follow(edge)` says whether the object is to be visited. If there
/// is a `walker.primitiveArray(classTag, size, tag)`, it is called once for each such array.
///
/// HotSpot keeps a stack of the objects that are to be visited, and visits each at most once. A
/// visit reports all of an object's references together, and first the one to its class. The
/// stack of an unmounted virtual thread comes just before that.
template <class Walker>
wire::HeapPause walkFromRoots(jvm::Jni jni, jvm::Jvmti jvmti, const Request& request,
                              Walker& walker) {
    struct State {
        Walker& walker;
        WalkGuard guard;
        hotspot::RootWalk walk;
        hotspot::UnbuiltThreads unbuilt;
    } state{walker, WalkGuard(request), {jni, jvmti}, {jni, jvmti}};
    jvmtiHeapCallbacks callbacks{};
    callbacks.heap_reference_callback = [](jvmtiHeapReferenceKind kind,
                                           const jvmtiHeapReferenceInfo* info, jlong classTag,
                                           jlong referrerClassTag, jlong size, jlong* tag,
                                           jlong* referrerTag, jint, void* data) -> jint {
        State& self = *static_cast<State*>(data);
        if (!self.walk.mayGoOn()) [[unlikely]] {
            return JVMTI_VISIT_ABORT;
        }
        return self.guard.run([&] {
            self.unbuilt.throwIfLeadsToOne(kind, info);
            return self.walker.follow(
                HeapEdge{kind, info, classTag, referrerClassTag, size, *tag, referrerTag});
        });
    };
    if constexpr (requires { &Walker::primitiveArray; }) {
        callbacks.array_primitive_value_callback = [](jlong classTag, jlong size, jlong* tag, jint,
                                                      jvmtiPrimitiveType, const void*, void* data) {
            State& self = *static_cast<State*>(data);
            return self.guard.run([&] {
                self.walker.primitiveArray(classTag, size, *tag);
                return false;
            });
        };
    }
    const wire::HeapPause pause = timePause(jni, [&] { state.walk.follow(callbacks, &state); });
    state.guard.rethrow();
    return pause;
}

/// Calls `visit(classTag, size, tag)` for each object in the heap, or each of exactly that class.
template <class Visit>
wire::HeapPause walkAllObjects(jvm::Jni jni, jvm::Jvmti jvmti, const Request& request, jclass only,
                               Visit visit) {
    struct State {
        Visit& visit;
        WalkGuard guard;
    } state{visit, WalkGuard(request)};
    const jvmtiHeapCallbacks callbacks{
        .heap_iteration_callback = [](jlong classTag, jlong size, jlong* tag, jint, void* data) {
            State& self = *static_cast<State*>(data);
            return self.guard.run([&] {
                self.visit(classTag, size, *tag);
                return false;
            });
        }};
    const wire::HeapPause pause = timePause(jni, [&] {
        jvmti.check(jvmti->IterateThroughHeap(0, only, &callbacks, &state), "IterateThroughHeap");
    });
    state.guard.rethrow();
    return pause;
}

} // namespace loomglass::agent
