#include "agent/probes/census/java_fields.h"

namespace loomglass::agent {
namespace {

std::optional<jint> intConstant(jvm::Jni jni, jclass owner, const char* name) {
    jfieldID id = jni->GetStaticFieldID(owner, name, "I");
    jni->ExceptionClear();
    return id != nullptr ? std::optional(jni->GetStaticIntField(owner, id)) : std::nullopt;
}

} // namespace

ThreadFields::ThreadFields(jvm::Jni jni, const jvm::Unsafe& unsafe)
    : type(jni, jni.coreClass("java/lang/Thread")),
      id(unsafe.field(type.asClass(), "tid", "J")),
      name(unsafe.field(type.asClass(), "name", "Ljava/lang/String;")),
      holder(unsafe.field(type.asClass(), "holder", "Ljava/lang/Thread$FieldHolder;")),
      javaThread(unsafe.field(type.asClass(), "eetop", "J")),
      container(unsafe.field(type.asClass(), "container", "Ljdk/internal/vm/ThreadContainer;")),
      scopes(
          unsafe.field(type.asClass(), "headStackableScopes", "Ljdk/internal/vm/StackableScope;")),
      parkBlocker(unsafe.field(type.asClass(), "parkBlocker", "Ljava/lang/Object;")),
      running(unsafe.field(type.asClass(), "cont", "Ljdk/internal/vm/Continuation;")) {}

MapFields::MapFields(jvm::Jni jni, const jvm::Unsafe& unsafe) {
    const std::string map = "java/util/concurrent/ConcurrentHashMap";
    const auto field = [&](const char* nested, const char* name, const std::string& type) {
        return unsafe.field(jni.coreClass((map + nested).c_str()), name, type.c_str());
    };
    mapOfKeySet = field("$CollectionView", "map", "L" + map + ";");
    table = field("", "table", "[L" + map + "$Node;");
    hash = field("$Node", "hash", "I");
    key = field("$Node", "key", "Ljava/lang/Object;");
    value = field("$Node", "val", "Ljava/lang/Object;");
    next = field("$Node", "next", "L" + map + "$Node;");
    nextTable = field("$ForwardingNode", "nextTable", "[L" + map + "$Node;");
    firstOfTree = field("$TreeBin", "first", "L" + map + "$TreeNode;");
}

std::optional<VirtualThreadFields> VirtualThreadFields::find(jvm::Jni jni,
                                                             const jvm::Unsafe& unsafe) {
    jclass type = jni.initializedClass("java.lang.VirtualThread");
    if (type == nullptr || jni.initializedClass("jdk.internal.vm.Continuation") == nullptr) {
        return std::nullopt;
    }
    VirtualThreadFields fields{
        .type = {jni, type},
        .state = unsafe.field(type, "state", "I"),
        .continuation = unsafe.field(type, "cont", "Ljdk/internal/vm/Continuation;"),
        .carrier = unsafe.field(type, "carrierThread", "Ljava/lang/Thread;"),
        .termination = unsafe.field(type, "termination", "Ljava/util/concurrent/CountDownLatch;"),
        .terminated = intConstant(jni, type, "TERMINATED").value(),
        .suspendedBit = intConstant(jni, type, "SUSPENDED").value_or(0)};

    // The numbers have changed even within JDK 21.
    using enum wire::Activity;
    constexpr auto unmountedStates = std::to_array<std::pair<const char*, wire::Activity>>({
        {"NEW", New},
        {"STARTED", New},
        {"RUNNABLE", Queued},
        {"UNPARKED", Queued},
        {"YIELDED", Queued},
        {"UNBLOCKED", Queued},
        {"PARKED", Parked},
        {"TIMED_PARKED", ParkedTimed},
        {"BLOCKED", Blocked},
        {"WAIT", Waiting},
        {"TIMED_WAIT", WaitingTimed},
    });
    fields.activities.fill(Running);
    for (const auto& [name, activity] : unmountedStates) {
        if (const auto value = intConstant(jni, type, name)) {
            fields.activities.at(*value) = activity;
        }
    }
    return fields;
}

ChunkFields::ChunkFields(jvm::Jni jni, const jvm::Unsafe& unsafe) {
    // Continuation's initialiser has run by now, and it initialises StackChunk.
    jclass chunk = jni.coreClass("jdk/internal/vm/StackChunk");
    tail = unsafe.field(jni.coreClass("jdk/internal/vm/Continuation"), "tail",
                        "Ljdk/internal/vm/StackChunk;");
    parent = unsafe.field(chunk, "parent", "Ljdk/internal/vm/StackChunk;");
    size = unsafe.field(chunk, "size", "I");
    sp = unsafe.field(chunk, "sp", "I");
    bottomIsArgumentSize = jni.optionalField(chunk, "bottom", "I") == nullptr;
    bottom = unsafe.field(chunk, bottomIsArgumentSize ? "argsize" : "bottom", "I");
    someMethod = jni.method(chunk, "isEmpty", "()Z");
}

} // namespace loomglass::agent
