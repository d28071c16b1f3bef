#include "agent/probes/heap/thread_seeds.h"

#include "agent/probes/census/census.h"

#include <algorithm>

namespace loomglass::agent {

jthread threadOf(jvm::Jni jni, Census& census, std::int64_t id) {
    jni.checked(jni->PushLocalFrame(64), "finding a thread");
    try {
        return jni->PopLocalFrame(census.findThread(id));
    } catch (const std::exception&) {
        jni->PopLocalFrame(nullptr);
        throw;
    }
}

/// Null if the class is not initialised, and so has no instances. JNI would initialise it.
jfieldID ThreadSeeds::field(const char* owner, const char* name, const char* type) const {
    jclass initialized = jni_.initializedClass(owner);
    return initialized != nullptr ? jni_.field(initialized, name, type) : nullptr;
}

ThreadSeeds::ThreadSeeds(const WalkMeans& means, Census& census, const ScratchTags& tags)
    : means_(means), tags_(tags) {
    const JavaView& java = census.java();
    continuation_ = java.virtualThread ? java.virtualThread->continuation.id : nullptr;
    std::vector<std::pair<std::int64_t, jthread>> found;
    for (jthread thread : java.jvmti.platformThreads()) {
        found.emplace_back(java.idOf(thread), thread);
    }
    census.ledger().threads.forEach([&](Slot, const ThreadTable::Row& row) {
        if (jthread thread =
                row.kind == wire::Kind::Virtual ? threadOf(jni_, census, row.key) : nullptr) {
            found.emplace_back(row.key, thread);
        }
    });
    std::ranges::sort(found);
    for (const auto& [id, thread] : found) {
        const jvm::LocalFrame frame(jni_);
        threads.push_back({id, java.isVirtual(thread) ? chunkBytesOf(thread) : 0});
        HolderTag tag = HolderTag::of(tags_.get(thread));
        tag.owner = ++lastOwner;
        tags_.set(thread, tag.bits());
    }
    for (const char* name : {"threadLocals", "inheritableThreadLocals"}) {
        jfieldID mapField =
            jni_.field(java.thread.type.asClass(), name, "Ljava/lang/ThreadLocal$ThreadLocalMap;");
        for (std::uint32_t i = 0; table_ != nullptr && value_ != nullptr && i < found.size(); ++i) {
            if (jobject map = jni_->GetObjectField(found[i].second, mapField)) {
                addLocals(i, map);
                jni_->DeleteLocalRef(map);
            }
        }
    }
}

std::int64_t ThreadSeeds::chunkBytesOf(jthread thread) const {
    jobject continuation = continuation_ != nullptr && parent_ != nullptr
                               ? jni_->GetObjectField(thread, continuation_)
                               : nullptr;
    std::int64_t bytes = 0;
    for (jobject chunk = continuation != nullptr ? jni_->GetObjectField(continuation, tail_)
                                                 : nullptr;
         chunk != nullptr; chunk = jni_->GetObjectField(chunk, parent_)) {
        jlong size = 0;
        tags_.jvmti()->GetObjectSize(chunk, &size);
        bytes += size;
    }
    return bytes;
}

void ThreadSeeds::addLocals(std::uint32_t thread, jobject map) {
    auto* table = static_cast<jobjectArray>(jni_->GetObjectField(map, table_));
    const jsize length = table != nullptr ? jni_->GetArrayLength(table) : 0;
    for (jsize i = 0; i < length; ++i) {
        jobject entry = jni_->GetObjectArrayElement(table, i);
        if (jobject value = entry != nullptr ? jni_->GetObjectField(entry, value_) : nullptr) {
            jobject key = jni_->GetObjectField(entry, referent_);
            Local& local =
                locals.emplace_back(thread, numberOf(key), &means_.classes.ofObject(jni_, value));
            jni_->DeleteLocalRef(key);
            if (HolderTag tag = HolderTag::of(tags_.get(value)); tag.owner == 0 && !tag.isClass) {
                tag.owner = local.owner = ++lastOwner;
                tags_.set(value, tag.bits());
            }
        }
        jni_->DeleteLocalRef(entry);
    }
    jni_->DeleteLocalRef(table);
    if (lastOwner - threads.size() + keyNames.size() > maxTagged + threads.size()) {
        refuseMoreTags();
    }
}

std::uint32_t ThreadSeeds::numberOf(jobject key) {
    if (key == nullptr) {
        return 0;
    }
    HolderTag tag = HolderTag::of(tags_.get(key));
    if (!tag.isThreadLocal) {
        tag.isThreadLocal = 1;
        tag.value = keyNames.size();
        tags_.set(key, tag.bits());
        keyNames.push_back("a " + means_.classes.ofObject(jni_, key).name);
    }
    return tag.value;
}

} // namespace loomglass::agent
