#include "agent/probes/heap/root_path.h"

#include "agent/probes/heap/root_names.h"

#include <fmt/core.h>

#include <algorithm>

namespace loomglass::agent {
namespace {

/// Keeps a copy of the walk's own stack, in which each entry knows the one that led to it. An
/// object's tag is its entry's position plus one, and a class's is its id, negated.
class PathWalker {
public:
    static constexpr jlong wantedTag = INT64_MAX;

    struct Entry {
        /// The tag of the referrer; 0 for a root.
        jlong from = 0;
        jvmtiHeapReferenceKind kind{};
        jint index = 0;
        ClassId type = 0;
        StackPlace place;
    };

    static ClassId classOf(jlong tag) { return tag < 0 ? static_cast<ClassId>(-tag) : 0; }

    bool follow(const HeapEdge& edge) {
        if (edge.isOnStack() && edge.threadId() == worker) {
            return false;
        }
        visiting_ = visiting_ || edge.referrerTag != nullptr;
        const jlong from = referrerOf(edge);
        const bool isWanted = edge.tag == wantedTag;
        if (edge.isField(referents[classOf(edge.referrerClassTag)]) ||
            (!isWanted && (edge.tag > 0 || isLeaf[classOf(edge.classTag)]))) {
            return false;
        }
        if (edge.tag < 0) {
            return true;
        }
        const bool hasIndex = edge.kind == JVMTI_HEAP_REFERENCE_FIELD ||
                              edge.kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD ||
                              edge.kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT;
        entries.push_back({from, edge.kind, hasIndex ? edge.info->field.index : -1,
                           classOf(edge.classTag),
                           edge.isOnStack() ? StackPlace(edge) : StackPlace()});
        if (isWanted) {
            found = true;
            throw WalkIsDone();
        }
        if (++tags_ > maxTagged || entries.size() > 2 * maxTagged) {
            refuseMoreTags();
        }
        edge.tag = std::ssize(entries);
        return true;
    }

    std::int64_t worker = 0;
    std::vector<jint> referents;
    /// No instance of such a class can lead to the wanted object.
    std::vector<bool> isLeaf;
    std::vector<Entry> entries;
    bool found = false;

private:
    /// Notices when a visit begins, and then drops the entries above it, which have had theirs.
    jlong referrerOf(const HeapEdge& edge) {
        const bool isRoot = edge.referrerTag == nullptr;
        const jlong tag = !isRoot ? *edge.referrerTag : edge.isOnStack() ? edge.threadTag() : 0;
        if (visiting_ && tag > 0 && tag != visited_) {
            entries.resize(visited_ = tag);
        }
        if (!isRoot && tag > 0) {
            *edge.referrerTag = 0;
            --tags_;
        }
        return isRoot ? 0 : tag < 0 ? tag : visited_;
    }

    std::size_t tags_ = 0;
    bool visiting_ = false;
    jlong visited_ = 0;
};

void describeRoot(wire::RootPathT& path, const PathWalker::Entry& first, RootNames& names) {
    const ClassId holder = PathWalker::classOf(first.from);
    if (first.place.thread != 0) {
        path.kind = wire::RootKind::Stack;
        path.thread = first.place.thread;
        path.frame = std::make_unique<wire::HolderFrameT>(names.frameOf(first.place).frame);
        path.slot = first.place.slot;
    } else if (first.kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD) {
        path.kind = wire::RootKind::StaticField;
        path.name = names.staticName(holder, first.index);
    } else if (holder != 0 || first.kind == JVMTI_HEAP_REFERENCE_SYSTEM_CLASS) {
        path.kind = wire::RootKind::Class;
        path.name = holder != 0 ? names.className(holder) : "";
    } else {
        path.kind = first.kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL ? wire::RootKind::JniGlobal
                    : first.kind == JVMTI_HEAP_REFERENCE_THREAD   ? wire::RootKind::Thread
                                                                  : wire::RootKind::Other;
    }
}

void describeSteps(wire::RootPathT& path, std::span<const PathWalker::Entry> chain,
                   RootNames& names) {
    constexpr std::size_t keptAtEachEnd = 50;
    for (std::size_t i = 0; i < chain.size(); ++i) {
        auto& step = *path.steps.emplace_back(std::make_unique<wire::PathStepT>());
        if (i == keptAtEachEnd && chain.size() > 2 * keptAtEachEnd) {
            i += step.skipped = chain.size() - 2 * keptAtEachEnd;
        }
        step.class_name = names.className(chain[i].type);
        if (i > 0) {
            step.link = chain[i].kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT
                            ? fmt::format("[{}]", chain[i].index)
                        : chain[i].kind == JVMTI_HEAP_REFERENCE_CLASS
                            ? ".getClass()"
                            : '.' + names.fieldName(chain[i - 1].type, chain[i].index);
        }
    }
}

} // namespace

wire::RootPathT findRootPath(const WalkMeans& means, JvmtiStacks& stacks, jobject object) {
    const ScratchTags tags(means.vm);
    tags.makeRoomFor(means.jni, 4 * means.loaded.size());
    const bool wantsBytes = means.classes.ofObject(means.jni, object).name == "[B";
    PathWalker walker;
    walker.worker = means.workerId();
    walker.referents = means.referentIndexes();
    walker.isLeaf.resize(walker.referents.size());
    for (const auto& [type, info] : means.loaded) {
        tags.set(type, -jlong{info->id});
        walker.isLeaf[info->id] = (info->name.starts_with('[') && !info->sizeVaries) ||
                                  (info->name == "java.lang.String" && !wantsBytes);
    }
    tags.set(object, PathWalker::wantedTag);

    wire::RootPathT path;
    path.pause = walkFromRoots(means.jni, tags.jvmti(), means.request, walker);
    if (walker.found) {
        std::vector chain{walker.entries.back()};
        while (chain.back().from > 0) {
            chain.push_back(walker.entries[chain.back().from - 1]);
        }
        std::ranges::reverse(chain);
        RootNames names(means, stacks);
        describeRoot(path, chain.front(), names);
        describeSteps(path, chain, names);
    }
    return path;
}

} // namespace loomglass::agent
