#include "app/sources/stream/heap_decoder.h"

#include "agent/protocol/control_generated.h"

#include <algorithm>

namespace loomglass {
namespace {

using flatbuffers::GetString;

static_assert(int(HeapScope::Untagged) == int(wire::HeapScope::MAX));
static_assert(int(RootKind::Other) == int(wire::RootKind::MAX));

void requireOfHeap(bool condition) {
    if (!condition) {
        throw protocol::Malformed("The stream has facts about the heap that make no sense.");
    }
}

/// A count, a size or a length of time, small enough that no sum of them overflows.
std::int64_t heapFigure(std::int64_t value) {
    requireOfHeap(value >= 0 && value < std::int64_t{1} << 46);
    return value;
}

std::optional<std::int64_t> heapChange(flatbuffers::Optional<std::int64_t> change) {
    requireOfHeap(change.value_or(0) != INT64_MIN);
    return change;
}

WallTime heapMoment(std::int64_t time) {
    requireOfHeap(time >= 0);
    return WallTime(Duration(time));
}

template <class Vector, class Convert>
auto decodeEach(const Vector* items, Convert convert) {
    std::vector<decltype(convert(items->Get(0)))> decoded;
    if (items != nullptr) {
        decoded.reserve(items->size());
        for (const auto item : *items) {
            decoded.push_back(convert(item));
        }
    }
    return decoded;
}

HeapPause decodePause(const wire::HeapPause* pause) {
    requireOfHeap(pause != nullptr);
    return {heapMoment(pause->time()), Duration(heapFigure(pause->length())),
            heapFigure(pause->used())};
}

RootKind decodeRootKind(wire::RootKind kind) {
    requireOfHeap(kind <= wire::RootKind::MAX);
    return static_cast<RootKind>(kind);
}

ClassCount decodeClass(const wire::ClassCount* row) {
    return {row->id(),
            GetString(row->name()),
            GetString(row->loader()),
            heapFigure(row->count()),
            heapFigure(row->bytes()),
            heapChange(row->count_change()),
            heapChange(row->bytes_change())};
}

std::string decodeHolderFrame(const wire::HolderFrame* frame) {
    if (frame == nullptr || frame->method() == nullptr) {
        return "(no Java frame)";
    }
    using flatbuffers::GetStringView;
    return toString(Frame{GetStringView(frame->class_name()), GetStringView(frame->method()),
                          GetStringView(frame->file()), frame->line()});
}

} // namespace

HeapCount decode(const wire::HeapCount& count) {
    requireOfHeap(count.scope() <= wire::HeapScope::MAX);
    return {static_cast<HeapScope>(count.scope()), count.reachable(), decodePause(count.pause()),
            count.since() != 0 ? std::optional(heapMoment(count.since())) : std::nullopt,
            decodeEach(count.classes(), decodeClass)};
}

TagSet decode(const wire::TagSet& set) {
    TagSet decoded{GetString(set.name()), GetString(set.source()), decodePause(set.pause()),
                   heapFigure(set.tagged()),
                   decodeEach(set.samples(), [](const wire::TagSample* sample) {
                       return TagSample{heapMoment(sample->time()), heapFigure(sample->alive()),
                                        heapFigure(sample->bytes())};
                   })};
    requireOfHeap(!decoded.samples.empty());
    return decoded;
}

std::vector<TagSet> decode(const wire::TagSets& sets) {
    return decodeEach(sets.sets(), [](const wire::TagSet* set) { return decode(*set); });
}

ThreadMemory decode(const wire::ThreadMemory& memory) {
    ThreadMemory decoded{GetString(memory.subject()), decodePause(memory.pause()),
                         decodeEach(memory.threads(),
                                    [](const wire::ThreadBytes* row) {
                                        return ThreadBytes{row->thread(), heapFigure(row->held()),
                                                           heapFigure(row->chunk_bytes()),
                                                           heapFigure(row->local_bytes())};
                                    }),
                         decodeEach(memory.locals(), [](const wire::ThreadLocalUse* use) {
                             ThreadLocalUse local{
                                 GetString(use->name()), GetString(use->value_class()),
                                 decodeEach(use->threads(), [](ThreadId id) { return id; }),
                                 heapFigure(use->bytes()), heapFigure(use->median_bytes())};
                             requireOfHeap(std::ranges::is_sorted(local.threads));
                             return local;
                         })};
    requireOfHeap(std::ranges::is_sorted(decoded.threads, {}, &ThreadBytes::thread));
    return decoded;
}

Holders decode(const wire::Holders& holders) {
    Holders decoded{GetString(holders.subject()), decodePause(holders.pause()),
                    decodeEach(holders.classes(), decodeClass),
                    decodeEach(holders.frames(), decodeHolderFrame),
                    decodeEach(holders.shares(), [](const wire::HeapShare* share) {
                        return HeapShare{heapFigure(share->count()), heapFigure(share->bytes())};
                    })};
    decoded.stacks = decodeEach(holders.stacks(), [&](const wire::StackHolder* row) {
        requireOfHeap(row->frame() < decoded.frames.size() && row->share() < decoded.shares.size());
        return StackHolder{row->thread(), row->frame(), row->share(), row->slot()};
    });
    decoded.roots = decodeEach(holders.roots(), [](const wire::RootHolder* root) {
        return RootHolder{decodeRootKind(root->kind()), GetString(root->name()),
                          heapFigure(root->count()), heapFigure(root->bytes())};
    });
    return decoded;
}

RootPath decode(const wire::RootPath& path) {
    return {decodePause(path.pause()),
            decodeRootKind(path.kind()),
            path.frame() != nullptr ? decodeHolderFrame(path.frame()) : GetString(path.name()),
            path.thread(),
            path.slot(),
            decodeEach(path.steps(), [](const wire::PathStep* step) {
                return PathStep{GetString(step->link()), GetString(step->class_name()),
                                step->skipped()};
            })};
}

void addHeapDecoder(StreamDecoder& stream) {
    // All of these come within a census, whose end publishes them.
    const auto edit = [&draft = stream.store().draft()](const auto& change) {
        auto facts =
            draft.heap ? std::make_shared<HeapFacts>(*draft.heap) : std::make_shared<HeapFacts>();
        change(*facts);
        draft.heap = std::move(facts);
    };
    stream.on<wire::Hello>(
        [&stream](const wire::Hello&) { stream.store().draft().heap = nullptr; });
    stream.on<wire::HeapUse>([edit](const wire::HeapUse& use) {
        edit([&](HeapFacts& facts) {
            facts.used = heapFigure(use.used());
            facts.max = use.max();
        });
    });
    stream.on<wire::HeapCount>([edit](const wire::HeapCount& message) {
        edit([count = std::make_shared<const HeapCount>(decode(message))](HeapFacts& facts) {
            std::erase(facts.counts, facts.count(count->scope, count->reachable));
            facts.counts.push_back(count);
        });
    });
    stream.on<wire::TagSets>([edit](const wire::TagSets& sets) {
        edit([&](HeapFacts& facts) {
            facts.sets = std::make_shared<std::vector<TagSet>>(decode(sets));
        });
    });
    stream.on<wire::ThreadMemory>([edit](const wire::ThreadMemory& memory) {
        edit([&](HeapFacts& facts) {
            facts.memory = std::make_shared<ThreadMemory>(decode(memory));
        });
    });
}

} // namespace loomglass
