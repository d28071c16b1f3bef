#include "app/sources/stream/census_decoder.h"

#include "agent/protocol/census_generated.h"
#include "agent/protocol/control_generated.h"
#include "app/sources/stream/stream_limits.h"

#include <charconv>
#include <utility>

#include <map>

namespace loomglass {
namespace {

/// The model's enumerations list their values in the order of the stream's.
template <class Model, class Wire>
Model fromWire(Wire value) {
    if (value > Wire::MAX) {
        throw protocol::Malformed("The stream has a state or a kind that does not exist.");
    }
    return static_cast<Model>(value);
}
static_assert(int(Activity::Stopped) == int(wire::Activity::MAX));
static_assert(int(ThreadKind::Platform) == int(wire::Kind::MAX));
static_assert(int(ResourceKind::Socket) == int(wire::ResourceKind::MAX));
static_assert(int(Ownership::Held) == int(wire::Ownership::MAX));
static_assert(int(PinReason::Unknown) == int(wire::PinReason::MAX));

/// Makes room for an entry, which may be used before it is described.
template <class T>
std::uint32_t reserveEntry(Column<T>& column, std::uint32_t position) {
    if (position >= column.size()) [[unlikely]] {
        column.edit(position);
    }
    return position;
}

void requireWithinLimit(bool within, const char* what) {
    if (!within) [[unlikely]] {
        throw protocol::Malformed(std::string("The stream has ") + what + ", which is the limit.");
    }
}

/// Keeps sums and differences from overflowing.
template <class Number>
Number checkedFigure(Number figure, std::int64_t most = stream_limits::figure) {
    if (std::cmp_less(figure, -most) || std::cmp_greater(figure, most)) {
        throw protocol::Malformed("The stream has a time or a count that makes no sense.");
    }
    return figure;
}

/// Calls `visit` with each of the sequences that lie back to back in `items`.
template <class T, class Visit>
void forEachSequence(const flatbuffers::Vector<T>& items,
                     const flatbuffers::Vector<std::uint32_t>& lengths, Visit visit) {
    std::span rest(items.data(), items.size());
    for (const std::uint32_t length : lengths) {
        if (length > rest.size()) {
            throw protocol::Malformed("The stream has a symbol that is cut short.");
        }
        visit(rest.first(length));
        rest = rest.subspan(length);
    }
}

std::vector<ThreadId> threadIdsOf(const flatbuffers::Vector<std::int64_t>* ids) {
    return ids == nullptr ? std::vector<ThreadId>()
                          : std::vector<ThreadId>(ids->begin(), ids->end());
}

} // namespace

void CensusDecoder::addTo(StreamDecoder& stream, std::int64_t pid) {
    const auto apply = [self = std::make_shared<CensusDecoder>(stream, pid)](const auto& table) {
        self->apply(table);
    };
    stream.on<wire::Hello>(apply);
    stream.on<wire::Symbols>(apply);
    stream.on<wire::Threads>(apply);
    stream.on<wire::Containers>(apply);
    stream.on<wire::Resources>(apply);
    stream.on<wire::CensusEnd>(apply);
}

void CensusDecoder::apply(const wire::Hello& hello) {
    stream_.inCensus_ = true;
    stream_.frames_.clear();
    stream_.stacks_.assign(1, 0);
    store_.clear();
    seen_ = {};
    TargetInfo& target = draft_.target;
    target.name = hello.name()->str();
    target.pid = pid_ != 0 ? pid_ : hello.pid();
    target.javaVersion = hello.java_version()->str();
    std::from_chars(hello.java_version()->c_str(),
                    hello.java_version()->c_str() + hello.java_version()->size(),
                    target.javaFeature);
    target.javaHome = hello.java_home()->str();
    target.fullMode = hello.full_mode();
    target.eliminatesAllocations = hello.eliminates_allocations();
    target.eventsRefusal = hello.events_refusal()->str();
}

void CensusDecoder::addText(std::string_view text) {
    requireWithinLimit(text.size() <= stream_limits::textBytes, "a name of more than 1 MB");
    seen_.textBytes += text.size() + sizeof(std::string_view);
    requireWithinLimit(seen_.textBytes <= stream_limits::allTextBytes, "more than 1 GB of names");
    store_.addText(text);
}

void CensusDecoder::addFrame(const Frame& frame) {
    seen_.frameTextBytes += frame.className.size() + frame.method.size() + frame.file.size();
    requireWithinLimit(seen_.frameTextBytes <=
                           stream_limits::frameTextBytes +
                               stream_.frames_.size() * stream_limits::textBytesPerFrame,
                       "frames with more than 1,000 bytes of names on average");
    stream_.frames_.push_back(store_.symbols().intern(frame));
}

ContainerId CensusDecoder::containerAt(std::uint32_t slot) {
    return reserveEntry(draft_.containers, seen_.containers.positionOf(slot));
}

ResourceId CensusDecoder::resourceAt(std::uint32_t slot) {
    return reserveEntry(draft_.resources, seen_.resources.positionOf(slot));
}

void CensusDecoder::apply(const wire::Symbols& symbols) {
    forEachSequence(*symbols.text_bytes(), *symbols.text_lengths(), [&](auto bytes) {
        addText({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    });
    const auto text = [&](std::uint32_t id) { return draft_.texts[stream_.text(id)]; };
    for (const wire::Frame* frame : *symbols.frames()) {
        addFrame(
            {text(frame->class_name()), text(frame->method()), text(frame->file()), frame->line()});
    }
    std::vector<FrameId> stack;
    forEachSequence(*symbols.stack_frames(), *symbols.stack_lengths(), [&](auto frames) {
        requireWithinLimit(frames.size() <= stream_limits::stackDepth,
                           "a stack of more than 100,000 frames");
        stack.resize(frames.size());
        std::ranges::transform(frames, stack.begin(),
                               [&](std::uint32_t id) { return stream_.frame(id); });
        stream_.stacks_.push_back(store_.symbols().intern(stack));
    });
}

void CensusDecoder::apply(const wire::Threads& threads) {
    stream_.inCensus_ = true;
    for (const wire::Thread* row : *threads.changed()) {
        Thread thread{.id = row->id(),
                      .stack = stream_.stack(row->stack()),
                      .name = stream_.text(row->name()),
                      .container = containerAt(row->container()),
                      .waitsOn = resourceAt(row->resource()),
                      .firstSeen = row->first_seen(),
                      .since = row->since(),
                      .kind = fromWire<ThreadKind>(row->kind()),
                      .activity = fromWire<Activity>(row->activity()),
                      .stackCut = row->extent() == wire::StackExtent::Cut,
                      .stackUnread = row->extent() == wire::StackExtent::Unread};
        thread.state = thread.kind == ThreadKind::Carrier && row->holds_carrier()
                           ? ThreadState::Pinned
                           : stateOf(thread.activity, store_.symbols().hintOf(thread.stack),
                                     row->holds_carrier());
        store_.put(seen_.threads.positionOf(row->slot()), thread);
    }
    for (const std::uint32_t slot : *threads.ended()) {
        store_.put(seen_.threads.positionOf(slot), {});
    }
}

void CensusDecoder::apply(const wire::Containers& containers) {
    stream_.inCensus_ = containersChanged_ = true;
    for (const wire::Container* row : *containers.changed()) {
        const Container container{stream_.text(row->name()), containerAt(row->parent()),
                                  row->owner()};
        draft_.containers.edit(containerAt(row->slot())) = container;
    }
}

void CensusDecoder::checkContainerTree() const {
    // Each container is marked with the first one whose way to the root led through it.
    std::vector<ContainerId> reachedFrom(draft_.containers.size());
    for (ContainerId start = 1; start < reachedFrom.size(); ++start) {
        ContainerId each = start;
        for (; each != 0 && reachedFrom[each] == 0; each = draft_.containers[each].parent) {
            reachedFrom[each] = start;
        }
        if ((each != 0 && reachedFrom[each] == start) || draft_.containers[0].parent != 0) {
            throw protocol::Malformed("The stream has a container that contains itself.");
        }
    }
}

void CensusDecoder::apply(const wire::Resources& resources) {
    stream_.inCensus_ = true;
    for (const wire::Resource* row : *resources.changed()) {
        draft_.resources.edit(resourceAt(row->slot())) = {
            .kind = fromWire<ResourceKind>(row->kind()),
            .ownership = fromWire<Ownership>(row->ownership()),
            .type = stream_.text(row->type()),
            .label = stream_.text(row->label()),
            .hash = row->hash(),
            .owner = row->owner(),
            .count = row->count(),
            .queue = threadIdsOf(row->queue()),
            .readers = threadIdsOf(row->readers())};
    }
}

void CensusDecoder::apply(const wire::CensusEnd& end) {
    if (std::exchange(containersChanged_, false)) {
        checkContainerTree();
    }
    // History is ordered by time, and a wall clock can be set back.
    draft_.time = std::max(WallTime(Duration(checkedFigure(end.time(), stream_limits::time))),
                           draft_.time + Duration(1));
    draft_.now = end.tick();
    draft_.census = {.wallTime = Duration(checkedFigure(end.duration())),
                     .cpuShare = end.cpu_share() > 0 ? std::min(end.cpu_share(), 1.0) : 0,
                     .slowReason = end.slow_reason()->str(),
                     .unlisted = checkedFigure(end.unlisted()),
                     .selfChecks = checkedFigure(end.self_checks()),
                     .throughJvmti = checkedFigure(end.through_jvmti()),
                     .rested = checkedFigure(end.rested()),
                     .maxDepth = end.max_depth()};
    draft_.carriers.clear();
    for (const wire::Carrier* row : *end.carriers()) {
        draft_.carriers.push_back(
            {.id = row->id(),
             .mounted = row->mounted(),
             .mountedSince = row->mounted_since(),
             .cpuTime = row->cpu_time() < 0
                            ? std::nullopt
                            : std::optional(Duration(checkedFigure(row->cpu_time()))),
             .cpuSinceMounted = Duration(checkedFigure(row->cpu_since_mounted())),
             .pin = fromWire<PinReason>(row->pin()),
             .pinDepth = row->pin_depth() < 0 ? std::nullopt
                                              : std::optional<std::uint32_t>(row->pin_depth())});
    }
    if (const auto* loads = end.class_loads()) {
        std::map<ThreadId, std::string_view> names;
        for (const wire::ClassLoad* load : *loads) {
            names[load->thread()] = load->name()->string_view();
        }
        for (Carrier& carrier : draft_.carriers) {
            carrier.loadedClass = std::exchange(names[carrier.mounted], {});
        }
    }
    draft_.scheduler.reset();
    if (const wire::Scheduler* scheduler = end.scheduler()) {
        draft_.scheduler = {scheduler->parallelism(), scheduler->pool_size(),
                            checkedFigure(scheduler->queued())};
    }
    stream_.inCensus_ = false;
    stream_.publish();
}

} // namespace loomglass
