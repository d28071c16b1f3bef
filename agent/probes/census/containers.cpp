#include "agent/probes/census/containers.h"

#include "agent/probes/census/concurrent_map.h"

namespace loomglass::agent {

bool Containers::findRegistry() {
    const jvm::Jni jni = java_.jni;
    jclass containers = jni.initializedClass("jdk.internal.vm.ThreadContainers");
    if (containers == nullptr) {
        return false;
    }
    jobject root = jni.staticField(containers, "ROOT_CONTAINER",
                                   "Ljdk/internal/vm/ThreadContainers$RootContainer;");
    jclass rootType = jni->GetObjectClass(root);
    if (java_.jvmti.className(rootType).ends_with("CountingRootContainer")) {
        rootCounter_ = {jni, jni.staticField(rootType, "VTHREAD_COUNT",
                                             "Ljava/util/concurrent/atomic/LongAdder;")};
    } else {
        rootThreads_ = {jni, jni.staticField(rootType, "VTHREADS", "Ljava/util/Set;")};
    }
    containerType_ = {jni, jni.coreClass("jdk/internal/vm/ThreadContainer")};
    referent_ =
        jni.field(jni.coreClass("java/lang/ref/Reference"), "referent", "Ljava/lang/Object;");
    scopeOwner_ = jni.field(containerType_.asClass(), "owner", "Ljava/lang/Thread;");
    previousScope_ =
        jni.field(containerType_.asClass(), "previous", "Ljdk/internal/vm/StackableScope;");
    registry_ = {jni, jni.staticField(containers, "CONTAINER_REGISTRY", "Ljava/util/Set;")};
    root_ = {jni, root};
    return true;
}

void Containers::beginCensus() {
    entries_.beginCensus();
    unvisited_.clear();
    if (!root_ && !findRegistry()) {
        return;
    }
    // The JDK's own way to list a container's children is quadratic in executors.
    jobject registry = java_.heap.object(registry_.get(), java_.map.mapOfKeySet);
    forEachNode(java_.jni, java_.heap, java_.map, registry, [&](jobject node) {
        meet(java_.jni->GetObjectField(java_.heap.object(node, java_.map.key), referent_));
    });
    unvisited_.push_back(0);
}

Slot Containers::containerOf(jthread thread) {
    return root_ ? meet(java_.heap.object(thread, java_.thread.container)) : 0;
}

bool Containers::isContainer(jobject scope) const {
    return java_.jni->IsInstanceOf(scope, containerType_.asClass()) == JNI_TRUE;
}

void Containers::meetScopesOf(jthread thread) {
    jobject scope = root_ ? java_.heap.object(thread, java_.thread.scopes) : nullptr;
    while (scope != nullptr) {
        if (isContainer(scope)) {
            meet(scope);
        }
        java_.jni->DeleteLocalRef(
            std::exchange(scope, java_.jni->GetObjectField(scope, previousScope_)));
    }
}

Slot Containers::meet(jobject container, int depth) {
    if (container == nullptr || java_.heap.same(container, root_.get())) {
        return 0;
    }
    Slot slot = entries_.find(java_.jvmti.identityHash(container), [&](const Entry& entry) {
        return java_.heap.same(container, entry.container.get());
    });
    if (slot == 0) {
        slot = entries_.add(describe(container, depth));
    }
    for (Slot each = slot; each != 0 && entries_.meet(each); each = entries_[each].parent) {
        unvisited_.push_back(each);
    }
    return slot;
}

Containers::Entry Containers::describe(jobject container, int depth) {
    const jvm::Jni jni = java_.jni;
    const jvm::LocalFrame frame(jni);
    jclass type = jni->GetObjectClass(container);
    // Only the JDK can extend ThreadContainer, so this runs no application code.
    jobject name =
        jni->CallObjectMethod(container, jni.method(type, "toString", "()Ljava/lang/String;"));
    jni.check("naming a thread container");
    Entry entry{java_.jvmti.identityHash(container), {jni, container}};
    entry.name = symbols_.text(jni.text(name));

    const std::string typeName = java_.jvmti.className(type);
    if (typeName.starts_with("jdk.internal.misc.ThreadFlock")) {
        entry.flock = jni.field(type, "flock", "Ljdk/internal/misc/ThreadFlock;");
        type = jni->GetObjectClass(jni->GetObjectField(container, entry.flock));
    }
    entry.threads =
        jni.field(type, typeName.ends_with("SharedThreadContainer") ? "virtualThreads" : "threads",
                  "Ljava/util/Set;");

    constexpr int deepestNesting = 1000;
    if (jobject owner = jni->GetObjectField(container, scopeOwner_)) {
        entry.owner = java_.idOf(owner);
        jobject parent = jni->GetObjectField(container, previousScope_);
        while (parent != nullptr && !isContainer(parent)) {
            parent = jni->GetObjectField(parent, previousScope_);
        }
        parent = parent != nullptr ? parent : java_.heap.object(owner, java_.thread.container);
        entry.parent = depth < deepestNesting ? meet(parent, depth + 1) : 0;
    }
    return entry;
}

std::optional<Slot> Containers::takeNext() {
    if (unvisited_.empty()) {
        return std::nullopt;
    }
    const Slot next = unvisited_.back();
    unvisited_.pop_back();
    return next;
}

jobject Containers::threadsOf(Slot slot) {
    jobject object = rootThreads_.get();
    if (slot != 0) {
        const Entry& entry = entries_[slot];
        object = java_.jni->NewLocalRef(entry.container.get());
        for (jfieldID step : {entry.flock, entry.threads}) {
            object = object != nullptr && step != nullptr ? java_.jni->GetObjectField(object, step)
                                                          : object;
        }
    }
    return object == nullptr ? nullptr : java_.heap.object(object, java_.map.mapOfKeySet);
}

std::uint64_t Containers::unlisted(std::uint64_t found) const {
    const jlong counted = rootCounter_ ? java_.jni.callLong(rootCounter_.get(), "sum") : 0;
    return std::max<jlong>(counted - static_cast<jlong>(found), 0);
}

void Containers::endCensus(Stream& stream, bool keyframe) {
    std::vector<wire::Container> changed;
    entries_.sweep([&](Slot slot) { changed.emplace_back(0, slot, 0, 0); });
    if (keyframe) {
        changed.assign({{0, 0, symbols_.text("<root>"), 0}});
    }
    entries_.forEach([&](Slot slot, Entry& entry) {
        if (!std::exchange(entry.sent, true) || keyframe) {
            changed.emplace_back(entry.owner, slot, entry.name, entry.parent);
        }
    });
    if (!changed.empty()) {
        symbols_.flush(stream);
        stream.publish(protocol::Message::pack(wire::ContainersT{.changed = std::move(changed)}));
    }
}

void Containers::importFrom(const SymbolTable& old) {
    entries_.forEach([&](Slot, Entry& entry) { entry.name = symbols_.import(old, entry.name); });
}

} // namespace loomglass::agent
