#include "agent/probes/trace/trace_events.h"

#include "agent/server/log.h"

namespace loomglass::agent {

std::shared_ptr<ThreadTrace> TraceEvents::find(std::int64_t id) {
    const std::scoped_lock lock(mutex_);
    const auto found = traces_.find(id);
    return found != traces_.end() ? found->second : nullptr;
}

template <class Step>
void TraceEvents::dispatch(jvm::Jvmti jvmti, jvm::Jni jni, jthread thread, Step step) noexcept {
    auto& self = jvmti.owner<TraceEvents>();
    const auto trace = self.find(jni->GetLongField(thread, self.threadId_));
    if (!trace || trace->status() != wire::TraceStatus::Running) {
        return;
    }
    try {
        step(*trace);
    } catch (const std::exception& error) {
        logWarning(error.what());
        trace->end(wire::TraceStatus::Stopped);
    }
}

void TraceEvents::mounted(jvmtiEnv* env, JNIEnv* jni, jthread thread) noexcept {
    dispatch(env, jni, thread, [&](ThreadTrace& trace) { trace.onMount(jni, thread); });
}

void TraceEvents::unmounted(jvmtiEnv* env, JNIEnv* jni, jthread thread) noexcept {
    dispatch(env, jni, thread, [&](ThreadTrace& trace) { trace.onUnmount(jni, thread); });
}

TraceEvents::TraceEvents(jvm::Jvmti jvmti, jfieldID threadId) : jvmti_(jvmti), threadId_(threadId) {
    jvmti.setOwner(this);
    jvmtiEventCallbacks callbacks{};
    callbacks.ThreadEnd = [](jvmtiEnv* env, JNIEnv* jni, jthread thread) {
        dispatch(env, jni, thread, [](ThreadTrace& trace) { trace.onThreadEnd(); });
    };
    callbacks.MethodEntry = [](jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID method) {
        dispatch(env, jni, thread, [&](ThreadTrace& trace) { trace.onEnter(jni, thread, method); });
    };
    callbacks.MethodExit = [](jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID method,
                              jboolean thrown, jvalue) {
        dispatch(env, jni, thread,
                 [&](ThreadTrace& trace) { trace.onExit(jni, thread, method, thrown != 0); });
    };
    jvmti.setCallbacks(callbacks);
}

void TraceEvents::follow(jthread thread, std::int64_t id, bool isVirtual,
                         const std::shared_ptr<ThreadTrace>& trace) {
    if (const std::scoped_lock lock(mutex_); !traces_.try_emplace(id, trace).second) {
        throw std::runtime_error("This thread is being traced already.");
    }
    try {
        isVirtual ? mounts_.notify(true, thread)
                  : jvmti_.notify(JVMTI_EVENT_THREAD_END, true, thread);
        // Exits come first: an entry whose exit was missed would seem to last for ever.
        if (trace->setup().exact) {
            jvmti_.notify(JVMTI_EVENT_METHOD_EXIT, true, thread);
        }
        if (trace->needsEntries()) {
            jvmti_.notify(JVMTI_EVENT_METHOD_ENTRY, true, thread);
        }
    } catch (const jvm::Error&) {
        // It has ended.
        trace->onThreadEnd();
    }
}

void TraceEvents::unfollow(jthread thread, std::int64_t id, const ThreadTrace& trace) {
    if (find(id).get() != &trace) {
        return;
    }
    // These fail if the thread has ended, and then there is nothing to undo.
    for (const jvmtiEvent event :
         {JVMTI_EVENT_METHOD_ENTRY, JVMTI_EVENT_METHOD_EXIT, JVMTI_EVENT_THREAD_END}) {
        jvmti_->SetEventNotificationMode(JVMTI_DISABLE, event, thread);
    }
    mounts_.forget(thread);
    const std::scoped_lock lock(mutex_);
    traces_.erase(id);
}

} // namespace loomglass::agent
