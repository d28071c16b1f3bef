#include "agent/probes/stops/debugger.h"

namespace loomglass::agent {
namespace {

constexpr jvmtiCapabilities exclusiveCapabilities{.can_generate_breakpoint_events = 1,
                                                  .can_suspend = 1};

} // namespace

Debugger::Debugger(const Context& context)
    : jvmti_(context.options.full ? jvm::Jvmti(context.vm) : context.jvmti),
      full_(context.options.full) {
    if (!full_) {
        return;
    }
    jvmti_.add({.can_get_source_file_name = 1,
                .can_get_line_numbers = 1,
                .can_access_local_variables = 1,
                .can_generate_single_step_events = 1,
                .can_generate_frame_pop_events = 1,
                // Only so as to hear of other agents' retransformations.
                .can_retransform_classes = 1});
    // Having had them at launch keeps them obtainable. JDWP ends the JVM if it finds them taken.
    if (jvmti_->AddCapabilities(&exclusiveCapabilities) == JVMTI_ERROR_NONE) {
        jvmti_->RelinquishCapabilities(&exclusiveCapabilities);
    }
}

std::string Debugger::refusal() {
    if (!full_) {
        return "Only a JVM that was launched in full mode lets Loomglass stop its threads.";
    }
    acquired_ = acquired_ || jvmti_->AddCapabilities(&exclusiveCapabilities) == JVMTI_ERROR_NONE;
    return acquired_ ? ""
                     : "Another agent, such as a JDWP debugger, has the JVM's one right to suspend "
                       "threads and set breakpoints.";
}

void Debugger::require() {
    if (const std::string reason = refusal(); !reason.empty()) {
        throw std::runtime_error(reason);
    }
}

Suspension::Suspension(jvm::Jvmti jvmti, jthread thread) : jvmti_(jvmti), thread_(thread) {
    const jvmtiError error = jvmti->SuspendThread(thread);
    if (error == JVMTI_ERROR_THREAD_NOT_ALIVE) {
        throw ThreadEnded();
    }
    ours_ = error != JVMTI_ERROR_THREAD_SUSPENDED;
    if (ours_) {
        jvmti.check(error, "SuspendThread");
    }
}

Suspension::~Suspension() {
    if (ours_) {
        jvmti_->ResumeThread(thread_);
    }
}

} // namespace loomglass::agent
