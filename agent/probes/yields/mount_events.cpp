#include "agent/probes/yields/mount_events.h"

#include <map>

namespace loomglass::agent {
namespace {

jvmtiEvent hookExtensionEvent(jvm::Jvmti jvmti, std::string_view id, jvmtiExtensionEvent callback) {
    jvm::Allocated<jvmtiExtensionEventInfo> events(jvmti);
    jvmti.check(jvmti->GetExtensionEvents(events.outCount(), events.out()), "GetExtensionEvents");
    const auto release = [&](void* memory) {
        jvmti->Deallocate(static_cast<unsigned char*>(memory));
    };
    jint index = 0;
    for (const jvmtiExtensionEventInfo& info : events.items()) {
        index = info.id == id ? info.extension_event_index : index;
        for (const jvmtiParamInfo& parameter : std::span(info.params, info.param_count)) {
            release(parameter.name);
        }
        release(info.params);
        release(info.short_description);
        release(info.id);
    }
    jvmti.check(jvmti->SetExtensionEventCallback(index, callback), "SetExtensionEventCallback");
    const auto event = static_cast<jvmtiEvent>(index);
    // On some releases, setting the callback switches the event on.
    jvmti.notify(event, false);
    return event;
}

} // namespace

MountEvents::MountEvents(jvm::Jvmti jvmti, jvmtiExtensionEvent onMount,
                         jvmtiExtensionEvent onUnmount)
    : jvmti_(jvmti),
      mount_(hookExtensionEvent(jvmti, "com.sun.hotspot.events.VirtualThreadMount", onMount)),
      unmount_(
          hookExtensionEvent(jvmti, "com.sun.hotspot.events.VirtualThreadUnmount", onUnmount)) {}

MountFields::MountFields(jvm::Jvmti jvmti, jvm::Jni jni, jthread virtualThread) {
    // JNI would build an exception for each name that this JDK lacks.
    jclass type = jni->GetObjectClass(virtualThread);
    jvm::Allocated<jfieldID> ids(jvmti);
    jvmti.check(jvmti->GetClassFields(type, ids.outCount(), ids.out()), "GetClassFields");
    std::map<std::string, jfieldID> fields;
    for (jfieldID id : ids.items()) {
        jvm::Allocated<char> name(jvmti);
        jvmti.check(jvmti->GetFieldName(type, id, name.out(), nullptr, nullptr), "GetFieldName");
        fields[name.get()] = id;
    }
    id_ = jni.field(type, "tid", "J");
    state_ = fields.at("state");
    carrier_ = fields.at("carrierThread");
    timeout_ = fields["timeout"];

    using enum wire::YieldReason;
    constexpr auto leavingStates = std::to_array<std::pair<const char*, wire::YieldReason>>({
        {"PARKING", Park},
        {"TIMED_PARKING", TimedPark},
        {"BLOCKING", Monitor},
        {"WAITING", Wait},
        {"TIMED_WAITING", Wait},
        {"YIELDING", Yield},
    });
    reasons_.fill(End);
    for (const auto& [name, reason] : leavingStates) {
        if (jfieldID constant = fields[name]) {
            reasons_.at(jni->GetStaticIntField(type, constant)) = reason;
        }
    }
}

std::int64_t MountFields::carrierOf(jvm::Jni jni, jthread thread) const {
    jobject carrier = jni->GetObjectField(thread, carrier_);
    return carrier != nullptr ? idOf(jni, carrier) : 0;
}

} // namespace loomglass::agent
