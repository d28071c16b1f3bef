#include "app/reports/export_formats.h"
#include "app/reports/json_writer.h"
#include "models/analysis/site_ranking.h"
#include "models/analysis/timeline.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

namespace loomglass {
namespace {

/// A thread that every look from `first` to `last` found on one carrier, in one state.
struct SeenMount {
    ThreadId thread = 0;
    Tick mountedSince = 0;
    ThreadState state = ThreadState::Unknown;
    WallTime first;
    WallTime last;
    std::string name;
    std::string frame;
};

/// Writes the Trace Event Format, which Perfetto imports.
class TraceEventWriter {
public:
    TraceEventWriter(JsonWriter& json, const Snapshot& last, WallTime origin)
        : json_(json), origin_(origin), pid_(std::max<std::int64_t>(last.target.pid, 1)) {
        nameTrack("process_name", 0, last.target.name);
    }

    void addCounts(const Moment& moment) {
        event("C", "virtual threads", 0, moment.time, [&] {
            json_.object("args", [&] {
                for (std::size_t i = 0; i < stateNames.size(); ++i) {
                    json_.field(stateNames[i], moment.states[i]);
                }
            });
        });
    }

    void addLook(const Snapshot& look) {
        std::map<ThreadId, const Carrier*> mounted;
        for (const Carrier& carrier : look.carriers) {
            mounted[carrier.mounted] = &carrier;
        }
        mounted.erase(0);
        std::map<ThreadId, SeenMount> now;
        const auto note = [&](ThreadIndex, const Thread& thread) {
            if (const auto on = mounted.find(thread.id); on != mounted.end()) {
                now.emplace(trackFor(*on->second), continued(look, thread, *on->second));
            }
        };
        if (!mounted.empty()) {
            look.forEachThread(note);
        }
        endMounts();
        open_ = std::move(now);
    }

    void endMounts() {
        for (const auto& [track, mount] : std::exchange(open_, {})) {
            const bool once = mount.first == mount.last;
            event(once ? "i" : "X", fmt::format("{}: {}", nameOf(mount.state), mount.name), track,
                  mount.first, [&, &seen = mount] {
                      once ? json_.field("s", "t")
                           : json_.field("dur", micros(seen.last) - micros(seen.first));
                      json_.object("args", [&] {
                          json_.field("thread", seen.thread);
                          json_.field("frame", seen.frame);
                      });
                  });
        }
    }

    /// The newest mounts of each carrier, on a track beside its sampled one.
    void addSpans(const Timeline& timeline, const Work& work) {
        // The viewer cannot load many more.
        constexpr std::size_t mostSpans = 1'000'000;
        constexpr ThreadId firstTrack = 1 << 30;
        ThreadId track = firstTrack;
        for (const TimelineLane& lane : timeline.lanes()) {
            work.advance(1);
            const std::size_t count = lane.spans.size();
            const std::size_t kept = std::min(count, mostSpans / timeline.lanes().size());
            nameTrack("thread_name", ++track,
                      fmt::format("carrier #{} ({})", lane.spans.carrier(),
                                  kept == count ? "exact"
                                                : fmt::format("exact, the newest {} of {} mounts",
                                                              kept, count)));
            for (std::size_t i = count - kept; i < count; ++i) {
                addSpan(timeline, track, lane.spans[i]);
            }
            if (lane.open) {
                addSpan(timeline, track, *lane.open);
            }
        }
        for (const SpanGap& gap : timeline.gaps()) {
            event("i", gap.lost ? "mounts dropped from here" : "recording off from here", 0,
                  gap.from, [&] { json_.field("s", "p"); });
        }
    }

private:
    void addSpan(const Timeline& timeline, ThreadId track, const Span& span) {
        const auto writeMicros = [&](std::string_view key, Duration time) {
            json_.key(key);
            json_.literal(fmt::format("{}.{:03}", time.count() / 1000, time.count() % 1000));
        };
        json_.object([&] {
            json_.field("ph", "X");
            json_.field("name", fmt::format("{}#{}", span.pinned ? "pinned: " : "", span.thread()));
            json_.field("pid", pid_);
            json_.field("tid", track);
            writeMicros("ts", span.start() - origin_);
            writeMicros("dur", span.length());
            json_.object("args", [&] {
                json_.field("thread", span.thread());
                json_.field("left", nameOf(span.reason));
                const YieldSample* sample = timeline.sampleIn(span, SampleKind::Leaving);
                if (const Frame* frame = timeline.snapshot().symbols.titleFrame(
                        sample != nullptr ? sample->stack : 0)) {
                    json_.field("frame", toString(*frame));
                }
            });
        });
    }

    std::int64_t micros(WallTime time) const {
        return (time - origin_) / std::chrono::microseconds(1);
    }

    /// Where a dump does not name the carrier, the mounted thread has a track of its own.
    ThreadId trackFor(const Carrier& carrier) {
        const ThreadId track = carrier.id != 0 ? carrier.id : carrier.mounted;
        if (named_.insert(track).second) {
            nameTrack("thread_name", track,
                      fmt::format("{} #{} (sampled)",
                                  carrier.id != 0 ? "carrier" : "the carrier under", track));
        }
        return track;
    }

    SeenMount continued(const Snapshot& look, const Thread& thread, const Carrier& carrier) {
        const auto was = open_.find(trackFor(carrier));
        if (was != open_.end() && was->second.thread == thread.id &&
            was->second.state == thread.state && was->second.mountedSince == carrier.mountedSince) {
            was->second.last = look.time;
            return std::move(open_.extract(was).mapped());
        }
        const Frame* frame = look.symbols.titleFrame(thread.stack);
        return {thread.id,
                carrier.mountedSince,
                thread.state,
                look.time,
                look.time,
                fmt::format("#{} {}", thread.id, look.nameOf(thread)),
                frame != nullptr ? toString(*frame) : ""};
    }

    void nameTrack(std::string_view kind, ThreadId track, std::string_view name) {
        event("M", kind, track, {},
              [&] { json_.object("args", [&] { json_.field("name", name); }); });
    }

    void event(std::string_view phase, std::string_view name, ThreadId track, WallTime time,
               const std::function<void()>& details) {
        json_.object([&] {
            json_.field("ph", phase);
            json_.field("name", name);
            json_.field("pid", pid_);
            json_.field("tid", track);
            if (phase != "M") {
                json_.field("ts", micros(time));
            }
            details();
        });
    }

    JsonWriter& json_;
    WallTime origin_;
    std::int64_t pid_;
    std::set<ThreadId> named_;
    /// By track.
    std::map<ThreadId, SeenMount> open_;
};

} // namespace

void writePerfettoTrace(std::ostream& out, const ExportRequest& request, const Work& work) {
    const Snapshot& last = *request.snapshot;
    std::vector<Moment> moments = request.session->moments();
    std::erase_if(moments, [&](const Moment& each) { return each.time >= last.time; });
    // Viewers read times as doubles, in which a date has no nanoseconds and spans would overlap.
    const WallTime first = moments.empty() ? last.time : moments.front().time;
    const auto origin = std::chrono::floor<std::chrono::seconds>(
        last.yields ? std::min(first, last.yields->from) : first);
    JsonWriter json(out);
    json.object([&] {
        json.array("traceEvents", [&] {
            TraceEventWriter trace(json, last, origin);
            SnapshotPtr previous;
            for (std::size_t i = 0; i < moments.size(); ++i) {
                work.advance(static_cast<double>(i) / static_cast<double>(moments.size()));
                trace.addCounts(moments[i]);
                SnapshotPtr look = request.session->at(moments[i].time, {work.stop});
                if (look->time < last.time && (!previous || previous->time < look->time)) {
                    trace.addLook(*look);
                    previous = std::move(look);
                }
            }
            trace.addCounts({last.time, last.stateCounts});
            trace.addLook(last);
            trace.endMounts();
            if (last.yields) {
                trace.addSpans(Timeline(request.snapshot), work);
            }
        });
        json.object("otherData",
                    [&] { json.field("epochSecond", origin.time_since_epoch().count()); });
    });
}

} // namespace loomglass
