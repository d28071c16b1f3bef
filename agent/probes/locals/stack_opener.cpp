#include "agent/probes/locals/stack_opener.h"

#include "agent/probes/census/census.h"
#include "agent/probes/locals/root_stack.h"

namespace loomglass::agent {
namespace {

class UnstartedStack : public OpenStack {
public:
    explicit UnstartedStack(MethodCache& methods) : OpenStack(methods, {}) {
        note = "The thread has not run yet.";
    }

    SlotValue read(std::size_t /*depth*/, const Local& /*local*/) override {
        return {.unavailable = note};
    }
};

} // namespace

StackOpener::StackOpener(const Context& context, Census& census, StopsProbe& stops,
                         jvm::Jvmti jvmti)
    : java_(census.java()),
      stops_(stops),
      jvmti_(jvmti),
      liberties_{!context.options.full, context.structs.flag("EliminateAllocations")},
      methods_(jvmti, census.methodIds(), census.metadata()) {}

std::vector<std::unique_ptr<OpenStack>>
StackOpener::openUnmounted(std::span<const jthread> threads) {
    if (!java_.virtualThread || java_.virtualThread->suspendedBit == 0) {
        return std::vector<std::unique_ptr<OpenStack>>(threads.size());
    }
    if (!unmounted_) {
        unmounted_.emplace(java_, methods_, liberties_);
    }
    return unmounted_->open(threads);
}

std::unique_ptr<OpenStack> StackOpener::open(jthread thread) {
    // A thread that is on its way to a park gets there in microseconds.
    constexpr int attempts = 8;
    const bool isVirtual = java_.virtualThread && java_.isVirtual(thread);
    for (int attempt = 0; isVirtual && attempt < attempts; ++attempt) {
        if (auto stack = std::move(openUnmounted({&thread, 1}).front())) {
            return stack;
        }
        const jint state = java_.heap.int32(thread, java_.virtualThread->state);
        if (state == java_.virtualThread->terminated) {
            throw ThreadEnded();
        }
        if (java_.virtualThread->activityOf(state) == wire::Activity::New) {
            return std::make_unique<UnstartedStack>(methods_);
        }
        std::this_thread::yield();
    }
    const std::string refusal = stops_.debugger().refusal();
    if (refusal.empty()) {
        return pause(thread);
    }
    return std::make_unique<RootStack>(java_.jni, jvmti_, methods_, thread, java_.idOf(thread),
                                       refusal);
}

std::unique_ptr<PausedStack> StackOpener::openStopped(std::int64_t id) {
    stops_.debugger().require();
    jthread thread = stops_.findThread(java_.jni, id);
    if (stops_.holds().stopped(java_.jni, id) == nullptr) {
        throw std::runtime_error("The thread is not stopped. Suspend it, or set a breakpoint.");
    }
    return pause(thread);
}

std::unique_ptr<PausedStack> StackOpener::pause(jthread thread) {
    return std::make_unique<PausedStack>(java_.jni, stops_.debugger().jvmti(), stops_.holds(),
                                         methods_, thread, liberties_.removesObjects);
}

} // namespace loomglass::agent
