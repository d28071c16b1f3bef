#include "agent/probes/yields/preemption.h"

namespace loomglass::agent {
namespace {

constexpr std::string_view enteredMonitorField = "JavaThread::_current_pending_monitor";
constexpr std::string_view awaitedMonitorField = "JavaThread::_current_waiting_monitor";

} // namespace

Preemption::Preemption(const Context& context, jvm::Jvmti jvmti, jvm::Jni jni)
    : jvmti_(jvmti),
      preempts_(!context.release.monitorsPin()),
      readsCarrier_(
          preempts_ && !context.options.jvmtiOnly && context.release.internalsRefusal().empty() &&
          context.structs.has(enteredMonitorField) && context.structs.has(awaitedMonitorField)) {
    if (readsCarrier_) {
        jthread worker = nullptr;
        jvmti.check(jvmti->GetCurrentThread(&worker), "GetCurrentThread");
        const std::ptrdiff_t javaThread =
            jni->GetLongField(worker, jni.field(jni.coreClass("java/lang/Thread"), "eetop", "J")) -
            reinterpret_cast<std::intptr_t>(jni.operator->());
        entering_ = javaThread + static_cast<std::ptrdiff_t>(context.structs[enteredMonitorField]);
        waiting_ = javaThread + static_cast<std::ptrdiff_t>(context.structs[awaitedMonitorField]);
    }
}

wire::YieldReason Preemption::fromStack(jthread thread) const {
    // A thread that ends has left all frames but those that began its continuation.
    constexpr jint framesAtEnd = 3;
    std::array<jvmtiFrameInfo, framesAtEnd + 1> frames{};
    jint depth = 0;
    jvmti_->GetStackTrace(thread, 0, frames.size(), frames.data(), &depth);
    if (depth <= framesAtEnd) {
        return wire::YieldReason::End;
    }
    jvm::Allocated<char> name(jvmti_);
    jvmti_->GetMethodName(frames.front().method, name.out(), nullptr, nullptr);
    return name.get() != nullptr && std::string_view(name.get()) == "wait0"
               ? wire::YieldReason::Wait
               : wire::YieldReason::Monitor;
}

} // namespace loomglass::agent
