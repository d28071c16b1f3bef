#include "agent/probes/locals/object_table.h"

#include <algorithm>

namespace loomglass::agent {

ObjectHandle ObjectTable::handleOf(jobject object) {
    if (object == nullptr) {
        return 0;
    }
    const std::uint32_t hash = jvmti_.identityHash(object);
    for (auto [each, end] = byHash_.equal_range(hash); each != end; ++each) {
        if (jni_->IsSameObject(entries_.at(each->second).object.get(), object) == JNI_TRUE) {
            return each->second;
        }
    }
    if (entries_.size() >= capacity) {
        forgetOldest();
    }
    entries_.emplace(++last_, Entry{{jni_, object}, hash});
    byHash_.emplace(hash, last_);
    return last_;
}

void ObjectTable::forgetOldest() {
    const auto oldest = entries_.extract(entries_.begin());
    const auto [first, end] = byHash_.equal_range(oldest.mapped().hash);
    byHash_.erase(
        std::find_if(first, end, [&](const auto& each) { return each.second == oldest.key(); }));
}

jobject ObjectTable::find(ObjectHandle handle) const {
    const auto entry = entries_.find(handle);
    if (entry == entries_.end()) {
        throw std::runtime_error("This object was shown too long ago. Read it again.");
    }
    jobject object = jni_->NewLocalRef(entry->second.object.get());
    if (object == nullptr) {
        throw std::runtime_error("The object has been collected.");
    }
    return object;
}

} // namespace loomglass::agent
