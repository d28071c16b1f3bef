#include "agent/hotspot/stack_roots.h"

#include "agent/hotspot/root_walk.h"

#include <numeric>

namespace loomglass::hotspot {
namespace {

struct StackRootSearch {
    RootWalk walk;
    std::int64_t thread = 0;
    /// Its capacity is the limit, since the callback must not throw.
    std::vector<StackRoot> roots;
};

jint JNICALL noteStackRoot(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info,
                           jlong /*classTag*/, jlong /*referrerClassTag*/, jlong /*size*/,
                           jlong* tag, jlong* /*referrerTag*/, jint /*length*/, void* data) {
    auto& [walk, thread, roots] = *static_cast<StackRootSearch*>(data);
    if (!walk.mayGoOn()) {
        return JVMTI_VISIT_ABORT;
    }
    if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && info->stack_local.thread_id == thread &&
        roots.size() < roots.capacity()) {
        *tag = *tag != 0 ? *tag : std::ssize(roots) + 1;
        roots.push_back({info->stack_local, *tag});
    }
    // Following nothing keeps the pause independent of the heap's size.
    return 0;
}

} // namespace

std::vector<StackRoot> stackRootsOf(jvm::Jni jni, jvm::Jvmti jvmti, std::int64_t thread,
                                    std::size_t most) {
    StackRootSearch search{{jni, jvmti}, thread};
    search.roots.reserve(most);
    search.walk.follow({.heap_reference_callback = noteStackRoot}, &search);
    if (search.roots.empty()) {
        return {};
    }
    std::vector<jlong> wanted(search.roots.size());
    std::iota(wanted.begin(), wanted.end(), 1);
    jvm::Allocated<jobject> objects(jvmti);
    jvm::Allocated<jlong> tags(jvmti);
    jvmti.check(jvmti->GetObjectsWithTags(static_cast<jint>(wanted.size()), wanted.data(),
                                          objects.outCount(), objects.out(), tags.out()),
                "GetObjectsWithTags");
    for (std::size_t i = 0; i < objects.items().size(); ++i) {
        jvmti->SetTag(objects.items()[i], 0);
        search.roots.at(tags.get()[i] - 1).object = objects.items()[i];
    }
    for (StackRoot& root : search.roots) {
        root.object = search.roots[root.tag - 1].object;
    }
    return std::move(search.roots);
}

} // namespace loomglass::hotspot
