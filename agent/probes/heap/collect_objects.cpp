#include "agent/probes/heap/collect_objects.h"

namespace loomglass::agent {
namespace {

/// A class's tag is its id, negated.
constexpr jlong collectedTag = 1;
constexpr jlong startTag = 2;

void collectTagged(jlong& tag, std::size_t& count) {
    if (++count > maxTagged) {
        refuseMoreTags();
    }
    tag = collectedTag;
}

struct ReachWalker {
    bool follow(const HeapEdge& edge) {
        if (edge.isOnStack() && edge.threadId() == worker) {
            return edge.tag == startTag;
        }
        const bool onChosenStack = edge.isOnStack() && edge.threadTag() == startTag;
        if (edge.referrerTag == nullptr && !onChosenStack) {
            return false;
        }
        const bool isCode = edge.kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL;
        if (edge.tag != 0 || isCode || isHub[-edge.classTag] ||
            edge.isField(referents[-edge.referrerClassTag])) {
            return false;
        }
        collectTagged(edge.tag, count);
        return true;
    }

    std::int64_t worker = 0;
    std::vector<jint> referents;
    std::vector<bool> isHub;
    std::size_t count = 0;
};

} // namespace

std::int64_t WalkMeans::workerId() const {
    jthread worker = nullptr;
    classes.jvmti().check(classes.jvmti()->GetCurrentThread(&worker), "GetCurrentThread");
    return jni.callLong(worker, "threadId");
}

std::vector<jint> WalkMeans::referentIndexes() const {
    std::vector<jint> indexes(classes.idLimit(), -1);
    for (const LoadedClass& each : loaded) {
        indexes[each.info->id] = classes.referentIndex(jni, each);
    }
    return indexes;
}

CollectedObjects instancesOf(const WalkMeans& means, std::span<const LoadedClass> types) {
    if (types.front().info->name.find("jdk.internal.vm.Filler") != std::string::npos) {
        // The JVM allocates over them, so a reference to one would soon be to something else.
        throw std::invalid_argument(
            "These are no objects: the JVM fills gaps in its heap with them.");
    }
    const ScratchTags tags(means.vm);
    // The JVM's own filter is quicker, but takes one class.
    jclass only = types.size() == 1 ? types.front().type : nullptr;
    for (const auto& [type, info] : only == nullptr ? types : types.first(0)) {
        tags.set(type, -jlong{info->id});
    }
    std::size_t count = 0;
    const wire::HeapPause pause = walkAllObjects(means.jni, tags.jvmti(), means.request, only,
                                                 [&](jlong classTag, jlong, jlong& tag) {
                                                     if (only != nullptr || classTag != 0) {
                                                         collectTagged(tag, count);
                                                     }
                                                 });
    return {tags.objectsWith(collectedTag), pause};
}

CollectedObjects reachableFrom(const WalkMeans& means, std::span<const jobject> starts) {
    // Only a walk from the roots reports stacks. This one follows no root but the worker's own
    // references to `starts`, and the stacks of those that are threads.
    const ScratchTags tags(means.vm);
    ReachWalker walker{means.workerId(), means.referentIndexes(),
                       std::vector<bool>(means.classes.idLimit())};
    for (const auto& [type, info] : means.loaded) {
        if (info->isHub || info->isWeakReference) {
            tags.set(type, -jlong{info->id});
            walker.isHub[info->id] = info->isHub;
        }
    }
    for (jobject start : starts) {
        if (means.classes.ofObject(means.jni, start).name == "java.lang.Class") {
            throw std::invalid_argument("A class reaches most of the heap. Tag it alone, or tag "
                                        "what one of its static fields refers to.");
        }
        tags.set(start, startTag);
    }
    CollectedObjects found{.pause = walkFromRoots(means.jni, tags.jvmti(), means.request, walker)};
    found.objects = tags.objectsWith(collectedTag);
    found.objects.insert(found.objects.end(), starts.begin(), starts.end());
    return found;
}

} // namespace loomglass::agent
