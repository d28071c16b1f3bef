#include "agent/probes/heap/holders_walk.h"

#include <algorithm>

namespace loomglass::agent {

HoldersWalk::HoldersWalk(std::vector<Type> types, std::int64_t worker, Owner threads, Owner seeds)
    : types(std::move(types)),
      seedBytes(seeds + 1),
      classOwner(seeds + 1),
      worker_(worker),
      threads_(threads) {}

Owner HoldersWalk::newOwner() {
    if (++lastOwner_ >= Owner{1} << 27) {
        throw std::length_error("The stacks hold more than 134 million references, which is more "
                                "than one walk can tell apart.");
    }
    return lastOwner_;
}

void HoldersWalk::retag(jlong& slot, HolderTag tag) {
    // Each thread may leave a few tags behind, on objects that had been visited before.
    constexpr std::size_t tagsPerThread = 4;
    addedTags_ += int{tag.bits() != 0} - int{slot != 0};
    if (std::cmp_greater(addedTags_, maxTagged + tagsPerThread * threads_)) {
        refuseMoreTags();
    }
    slot = tag.bits();
}

/// Starts the referrer's turn if it has one. False if it is a class.
bool HoldersWalk::fromTagged(const HeapEdge& edge) {
    const HolderTag from = HolderTag::of(*edge.referrerTag);
    if (from.owner != 0) {
        turn_ = from.owner;
        turnIsGlobal_ = from.global;
    }
    return !from.isClass;
}

void HoldersWalk::dropVisitedTag(const HeapEdge& edge) {
    // One that a slot has counted keeps its owner, for other slots to share.
    if (!visited_.counted) {
        HolderTag kept{.isThreadLocal = visited_.isThreadLocal, .isMember = visited_.isMember};
        kept.value = visited_.isThreadLocal ? visited_.value : 0;
        retag(*edge.referrerTag, kept);
    }
}

bool HoldersWalk::reachTagged(const HeapEdge& edge) {
    HolderTag tag = HolderTag::of(edge.tag);
    const bool takenFromThread = turnIsGlobal_ && !tag.global && !isThread(tag.owner);
    if (tag.isClass || (tag.owner != 0 && !takenFromThread)) {
        return false;
    }
    tag.owner = 0;
    tag.counted = 0;
    if (typeOf(edge.classTag).sizeVaries && !tag.isThreadLocal) {
        tag.value = edge.size / 8;
    }
    retag(edge.tag, tag);
    return true;
}

/// The object is visited before whatever was reported earlier, so the last owner to ask has it.
bool HoldersWalk::giveTo(Owner owner, const HeapEdge& edge, bool global, bool countNow) {
    HolderTag tag = HolderTag::of(edge.tag);
    Type& type = typeOf(edge.classTag);
    type.size = edge.size;
    tag.owner = owner;
    tag.global = global;
    tag.counted = countNow && isSubject(edge);
    if (tag.counted) {
        shares[owner].add(edge.size);
    }
    if (type.sizeVaries && !tag.isThreadLocal) {
        tag.value = edge.size / 8;
    }
    retag(edge.tag, tag);
    return true;
}

bool HoldersWalk::toClass(const HeapEdge& edge) {
    // A visit to a class may report nothing, so it is counted here.
    HolderTag tag = HolderTag::of(edge.tag);
    if (tag.counted) {
        return false;
    }
    if (isSubject(edge)) {
        typeOf(edge.classTag).reached.add(edge.size);
        shares[classOwner].add(edge.size);
    }
    tag.counted = 1;
    edge.tag = tag.bits();
    return true;
}

bool HoldersWalk::fromRoot(const HeapEdge& edge) {
    if (edge.isOnStack()) {
        return edge.threadId() == worker_ ? fromWorker(edge) : fromStack(edge);
    }
    const HolderTag tag = HolderTag::of(edge.tag);
    if (tag.isClass) {
        if (std::exchange(stacksOfRoots_, false)) {
            firstToPrune_ = stackRefs.size();
            stackThread_ = 0;
        }
        return toClass(edge);
    }
    if (isThread(tag.owner)) {
        return false;
    }
    const bool isJni = edge.kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL;
    const bool isClass = edge.kind == JVMTI_HEAP_REFERENCE_SYSTEM_CLASS;
    return !tag.global && giveTo(isJni     ? jniOwner
                                 : isClass ? classOwner
                                           : otherOwner,
                                 edge, true, isJni);
}

bool HoldersWalk::fromWorker(const HeapEdge& edge) {
    const HolderTag tag = HolderTag::of(edge.tag);
    return tag.owner != 0 && tag.owner < classOwner && !tag.counted &&
           giveTo(tag.owner, edge, false, true);
}

bool HoldersWalk::fromClass(const HeapEdge& edge) {
    const HolderTag tag = HolderTag::of(edge.tag);
    if (tag.isClass || isThread(tag.owner)) {
        return false;
    }
    if (edge.kind != JVMTI_HEAP_REFERENCE_STATIC_FIELD) {
        return !tag.global && giveTo(classOwner, edge, true, false);
    }
    const StaticField field{static_cast<ClassId>(HolderTag::of(*edge.referrerTag).value),
                            edge.info->field.index};
    if (tag.isThreadLocal) {
        threadLocalFields.emplace(static_cast<std::uint32_t>(tag.value), field);
    }
    const Owner owner = newOwner();
    staticFields.emplace(owner, field);
    return giveTo(owner, edge, true, true);
}

void HoldersWalk::beginStack(const HeapEdge& edge) {
    stackThread_ = edge.threadId();
    if (stacksOfRoots_) {
        rootThreads_.insert(std::ranges::lower_bound(rootThreads_, stackThread_), stackThread_);
    } else if (std::ranges::binary_search(rootThreads_, stackThread_)) {
        // A mounted thread's frames that are still in its chunk are reported once more.
        stack_ = Stack::Repeated;
    } else if (!isThread(HolderTag::of(edge.threadTag()).owner)) {
        stack_ = Stack::Unlisted;
    } else {
        // The turns of the thread before are over.
        stack_ = Stack::Listed;
        const auto empty =
            std::remove_if(stackRefs.begin() + static_cast<std::ptrdiff_t>(firstToPrune_),
                           stackRefs.end(), [&](const StackRef& ref) {
                               return !isLocalValue(ref.owner) && !shares.contains(ref.owner);
                           });
        stackRefs.erase(empty, stackRefs.end());
        firstToPrune_ = stackRefs.size();
        stackFirstOwner_ = lastOwner_ + 1;
    }
}

void HoldersWalk::noteDirectRef(const HeapEdge& edge) {
    if (isSubject(edge)) {
        shares[stackRefs.emplace_back(StackPlace(edge), newOwner()).owner].add(edge.size);
    }
}

bool HoldersWalk::fromStack(const HeapEdge& edge) {
    if (edge.threadId() != stackThread_) {
        beginStack(edge);
    }
    const HolderTag tag = HolderTag::of(edge.tag);
    if (stack_ == Stack::Repeated) {
        return false;
    }
    if (tag.isClass || isThread(tag.owner)) {
        noteDirectRef(edge);
        return false;
    }
    if (stack_ == Stack::Unlisted) {
        // It started after the seeds were listed, and is met in the middle of another's turn.
        noteDirectRef(edge);
        return reach(edge);
    }
    const Owner known = tag.global ? 0 : tag.owner;
    if (known != 0 &&
        (known >= stackFirstOwner_ || isLocalValue(known) || shares.contains(known))) {
        stackRefs.emplace_back(StackPlace(edge), known);
        return false;
    }
    return giveTo(stackRefs.emplace_back(StackPlace(edge), newOwner()).owner, edge, false, true);
}

} // namespace loomglass::agent
