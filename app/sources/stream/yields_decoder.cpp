#include "app/sources/stream/yields_decoder.h"

#include "agent/protocol/yields_generated.h"
#include "models/store/yields.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace loomglass {
namespace {

static_assert(int(YieldReason::Pinned) == int(wire::YieldReason::MAX));
static_assert(int(SampleKind::Pinned) == int(wire::SampleKind::MAX));

class YieldsDecoder {
public:
    explicit YieldsDecoder(StreamDecoder& stream) : stream_(stream) {
        yields_.log = log_;
        yields_.totals = std::make_shared<std::vector<ThreadTotals>>();
    }

    void apply(const wire::YieldSpans& batch) {
        clock_.learn(batch.wall_offset());
        beginBatch(batch);
        yields_.open.clear();
        for (const wire::CarrierSpans* lane : *batch.carriers()) {
            addLane(*lane, batch.last());
            expected_ += lane->spans()->size();
        }
        // A thread's last span may have come before an earlier one on another carrier.
        for (const ThreadId thread : ended_) {
            totals_.erase(thread);
        }
        ended_.clear();
        yields_.recording = !batch.last();
        if (batch.last()) {
            stream_.publish();
        }
    }

    void apply(const wire::YieldSamples& message) {
        if (!switchedOn_) {
            return;
        }
        std::vector<YieldSample> samples;
        for (const wire::YieldSample* row : *message.samples()) {
            if (row->kind() > wire::SampleKind::MAX || row->reason() > wire::YieldReason::MAX ||
                row->weight_log2() > 30) {
                throw protocol::Malformed("The stream has a sample that makes no sense.");
            }
            if (const WallTime time = clock_(row->time()); time >= yields_.from) {
                lastSample_ = std::max(lastSample_, time);
                samples.push_back({lastSample_, row->thread(), Duration(row->duration()),
                                   Duration(row->queued()), stream_.stack(row->stack()),
                                   row->weight_log2(), SampleKind(row->kind()),
                                   YieldReason(row->reason())});
            }
        }
        log_->addSamples(samples);
        stream_.publish();
    }

    void putIntoDraft() {
        Snapshot& draft = stream_.store().draft();
        if (!switchedOn_) {
            return;
        }
        // Totals cost a pass over the threads, as the census did. They stand once recording ends.
        const bool newCensus = std::exchange(totalsCensus_, draft.time) != draft.time;
        if ((newCensus || !yields_.recording) && totalsUntil_ != yields_.until) {
            totalsUntil_ = yields_.until;
            gatherTotals(draft);
        }
        draft.yields = std::make_shared<const Yields>(yields_);
    }

private:
    /// Accounts for whatever lies between the batch before and this one.
    void beginBatch(const wire::YieldSpans& batch) {
        const WallTime from = std::max(clock_(batch.from()), yields_.until);
        if (!switchedOn_) {
            yields_.from = yields_.until = yields_.unbrokenFrom = from;
            expected_ = batch.before();
        }
        const std::uint64_t missed = batch.before() - expected_;
        constexpr std::uint64_t mostEver = std::uint64_t{1} << 50;
        if (missed > mostEver || batch.dropped() > mostEver ||
            yields_.dropped > 2 * std::int64_t{mostEver}) {
            throw protocol::Malformed("The stream's count of spans makes no sense.");
        }
        const bool samePeriod =
            std::exchange(switchedOn_, batch.switched_on()) == batch.switched_on();
        yields_.switchedOn = samePeriod ? yields_.switchedOn : from;
        if (from > yields_.until && (missed > 0 || !samePeriod)) {
            log_->addGap({yields_.until, from, 0, missed > 0});
            breakAt(from);
        }
        const WallTime until = std::max(from, clock_(batch.until()));
        if (batch.dropped() > 0) {
            breakAt(until);
        }
        yields_.dropped += static_cast<std::int64_t>(missed + batch.dropped());
        expected_ = batch.before() + batch.dropped();
        yields_.recorded += until - (samePeriod ? yields_.until : from);
        yields_.until = until;
    }

    /// Totals start again after a gap, so that they are always exact.
    void breakAt(WallTime time) {
        yields_.unbrokenFrom = time;
        totals_.clear();
    }

    Span spanOf(const wire::Span& row) const {
        const std::uint64_t bits = row.thread_and_marks();
        const auto has = [&](wire::SpanMark mark) { return (bits & std::uint64_t(mark)) != 0; };
        const WallTime end = clock_(row.end());
        constexpr Duration longest((std::int64_t{1} << Span::lengthBits) - 1);
        const WallTime start = std::clamp(clock_(row.start()), end - longest, end);
        Span span = Span::between(start, end, static_cast<ThreadId>(bits >> 8));
        span.reason = static_cast<YieldReason>(bits & 7U);
        span.started = has(wire::SpanMark::Started);
        span.pinned = has(wire::SpanMark::Pinned);
        span.cut = has(wire::SpanMark::Cut);
        return span;
    }

    static void startNoEarlier(Span& span, WallTime time) {
        span.lengthNanos = std::max(span.end() - time, Duration::zero()).count();
        span.startNanos = time.time_since_epoch().count();
    }

    void addLane(const wire::CarrierSpans& lane, bool last) {
        Span& previous = lastSpans_[lane.carrier()];
        spans_.clear();
        const auto add = [&](Span span) {
            if (span.start() < previous.end()) [[unlikely]] {
                // The yield before was refused after it had been sent. This is the same mount.
                --yields_.mounts;
                --yields_.byReason[static_cast<std::size_t>(previous.reason)];
                yields_.pinnedMounts -= previous.pinned ? 1 : 0;
                --totals_[span.thread()].mounts;
                span.started = false;
                startNoEarlier(span, previous.end());
            }
            count(span);
            spans_.push_back(previous = span);
        };
        for (const wire::Span* row : *lane.spans()) {
            const Span span = spanOf(*row);
            if ((row->thread_and_marks() & std::uint64_t(wire::SpanMark::AfterLoss)) != 0) {
                log_->addGap(
                    {std::max(previous.end(), yields_.from), span.start(), lane.carrier(), true});
            }
            add(span);
        }
        if (lane.open() != nullptr) {
            Span span = spanOf(*lane.open());
            span.reason = YieldReason::Open;
            last ? add(span) : yields_.open.push_back({lane.carrier(), span});
        }
        log_->addSpans(lane.carrier(), spans_);
    }

    void count(const Span& span) {
        ++yields_.mounts;
        ++yields_.byReason[static_cast<std::size_t>(span.reason)];
        yields_.starts += span.started ? 1 : 0;
        yields_.pinnedMounts += span.pinned ? 1 : 0;
        if (span.reason != YieldReason::End) {
            addMount(totals_[span.thread()], span);
        } else if (!span.started) {
            ended_.push_back(span.thread());
        }
    }

    void addMount(ThreadTotals& totals, Span span) const {
        if (span.end() < yields_.unbrokenFrom) {
            return;
        }
        if (span.start() < yields_.unbrokenFrom) {
            startNoEarlier(span, yields_.unbrokenFrom);
            span.started = false;
        }
        ++totals.mounts;
        totals.started = totals.started || span.started;
        totals.first = std::min(totals.first, span.start());
        totals.running += span.length();
    }

    void gatherTotals(const Snapshot& draft) {
        boost::unordered_flat_map<ThreadId, Span> mounted;
        for (const OpenSpan& open : yields_.open) {
            mounted[open.span.thread()] = open.span;
        }
        auto gathered = std::make_shared<std::vector<ThreadTotals>>();
        draft.forEachThread([&](ThreadIndex, const Thread& thread) {
            const auto known = totals_.find(thread.id);
            ThreadTotals totals = known != totals_.end() ? known->second : ThreadTotals{};
            if (const auto open = mounted.find(thread.id); open != mounted.end()) {
                addMount(totals, open->second);
            }
            if (totals.first <= yields_.until) {
                totals.thread = thread.id;
                totals.waiting = yields_.until - totals.first - totals.running;
                gathered->push_back(totals);
            }
        });
        std::ranges::sort(*gathered, {}, &ThreadTotals::thread);
        yields_.totals = std::move(gathered);
        yields_.totalsFrom = yields_.unbrokenFrom;
    }

    StreamDecoder& stream_;
    std::shared_ptr<YieldLog> log_ = std::make_shared<YieldLog>();
    Yields yields_;
    AgentClock clock_;
    /// Nothing before the first batch.
    std::optional<std::int64_t> switchedOn_;
    /// What the next batch says came before it, unless some were missed.
    std::uint64_t expected_ = 0;
    WallTime lastSample_;
    /// By carrier.
    boost::unordered_flat_map<ThreadId, Span> lastSpans_;
    boost::unordered_flat_map<ThreadId, ThreadTotals> totals_;
    WallTime totalsCensus_;
    WallTime totalsUntil_;
    std::vector<ThreadId> ended_;
    std::vector<Span> spans_;
};

} // namespace

void addYieldsDecoder(StreamDecoder& stream) {
    const auto decoder = std::make_shared<YieldsDecoder>(stream);
    const auto apply = [decoder](const auto& table) { decoder->apply(table); };
    stream.on<wire::YieldSpans>(apply);
    stream.on<wire::YieldSamples>(apply);
    stream.beforePublish([decoder] { decoder->putIntoDraft(); });
}

} // namespace loomglass
