#pragma once

#include "agent/probes/census/jvmti_stacks.h"
#include "agent/probes/heap/collect_objects.h"

namespace loomglass::agent {

/// Puts into words the fields and frames that a walk has reported by number.
class RootNames {
public:
    struct Frame {
        wire::HolderFrameT frame;
        /// `Thread.getStackTrace` leaves it out.
        bool hidden = false;
    };

    RootNames(const WalkMeans& means, JvmtiStacks& stacks);

    std::string className(ClassId type) const;
    std::string fieldName(ClassId type, jint index);
    /// `shop.Catalog.CACHE`
    std::string staticName(ClassId type, jint index) {
        return className(type) + '.' + fieldName(type, index);
    }
    Frame frameOf(const StackPlace& place);

private:
    const WalkMeans& means_;
    JvmtiStacks& stacks_;
    std::vector<LoadedClass> byId_;
    std::map<ClassId, std::vector<std::string>> fields_;
};

} // namespace loomglass::agent
