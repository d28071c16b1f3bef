#include "app/reports/yields_report.h"

#include "app/reports/json_writer.h"
#include "app/reports/rendered_frames.h"
#include "app/reports/snapshot_report.h"
#include "app/reports/terminal_text.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <ostream>

namespace loomglass {
namespace {

constexpr std::array yieldReasons{YieldReason::Park, YieldReason::TimedPark, YieldReason::Monitor,
                                  YieldReason::Wait, YieldReason::Yield};

void writeHistogram(JsonWriter& json, std::string_view name, const DurationHistogram& histogram) {
    json.object(name, [&] {
        json.field("count", histogram.count);
        json.field("seconds", histogram.total);
        json.field("meanNanos", histogram.mean().count());
        json.field("longestNanos", histogram.longest.count());
        json.array("histogram", [&] {
            for (std::size_t i = 0; i < histogram.buckets.size(); ++i) {
                if (histogram.buckets[i] != 0) {
                    json.object([&] {
                        json.field("fromNanos", DurationHistogram::lowerBound(i).count());
                        json.field("count", histogram.buckets[i]);
                    });
                }
            }
        });
    });
}

} // namespace

YieldsReport::YieldsReport(const Snapshot& snapshot, std::size_t top)
    : snapshot_(snapshot), yields_(*snapshot.yields), top_(top), ranking_(rankSites(yields_)) {}

std::span<const YieldSite> YieldsReport::shown(const std::vector<YieldSite>& sites) const {
    return std::span(sites).first(top_ == 0 ? sites.size() : std::min(top_, sites.size()));
}

std::string YieldsReport::textSummary() const {
    std::string text = fmt::format(
        "{}\n{} in {} ({} a second), {} dropped\n", terminalText(describeTarget(snapshot_.target)),
        formatCount(yields_.yields(), "yield"), formatDuration(yields_.recorded),
        formatCount(perSecond(yields_.yields(), yields_.recorded)), formatCount(yields_.dropped));
    for (const YieldReason reason : yieldReasons) {
        if (yields_.count(reason) > 0) {
            text +=
                fmt::format("  {:>13} {}\n", formatCount(yields_.count(reason)), nameOf(reason));
        }
    }
    text += fmt::format("{} started and {} ended; {} of {} that ended had been pinned\n",
                        formatCount(yields_.starts, "thread"),
                        formatCount(yields_.count(YieldReason::End)),
                        formatCount(yields_.pinnedMounts), formatCount(yields_.mounts, "mount"));
    if (ranking_.queued.count > 0) {
        text += fmt::format("From wake-up to mount, where the wake-up is known: {} on average, {} "
                            "at most\n",
                            formatDuration(ranking_.queued.mean()),
                            formatDuration(ranking_.queued.longest));
    }
    if (!ranking_.exact) {
        text += "Stacks are sampled, so the figures for sites are estimates.\n";
    }
    return text;
}

std::string YieldsReport::textHeading(const YieldSite& site) const {
    const bool pin = site.key.reason == YieldReason::Pinned;
    std::string text = fmt::format("\n{}{}", ranking_.exact ? "" : "about ",
                                   formatCount(site.count(), pin ? "pin" : "yield"));
    if (!pin) {
        text += fmt::format(", {}", causeOf(snapshot_.symbols, site.key));
    }
    if (site.mounted.count > 0) {
        text += fmt::format("; mounted for {} on average", formatDuration(site.mounted.mean()));
    }
    if (site.away.count > 0) {
        text += fmt::format("; waited {} on average, {} at most", formatDuration(site.away.mean()),
                            formatDuration(site.away.longest));
    }
    return text + '\n';
}

void YieldsReport::writeText(std::ostream& out) const {
    out << textSummary();
    RenderedFrames frames(snapshot_.symbols, terminalText);
    for (const auto* sites : {&ranking_.yields, &ranking_.pins}) {
        for (const YieldSite& site : shown(*sites)) {
            out << textHeading(site);
            for (const FrameId frame : snapshot_.symbols.stack(site.key.stack)) {
                out << "    at " << frames[frame] << '\n';
            }
        }
        if (const std::size_t left = sites->size() - shown(*sites).size(); left > 0) {
            out << fmt::format("\n... and {}\n", formatCount(left, "more site"));
        }
    }
}

void YieldsReport::writeJson(std::ostream& out) const {
    JsonWriter json(out);
    RenderedFrames frames(snapshot_.symbols, JsonWriter::quote);
    const auto writeSite = [&](const YieldSite& site) {
        json.object([&] {
            json.field("count", site.count());
            json.field("reason", causeOf(snapshot_.symbols, site.key));
            json.array("frames", [&] {
                for (const FrameId frame : snapshot_.symbols.stack(site.key.stack)) {
                    json.literal(frames[frame]);
                }
            });
            if (site.key.reason != YieldReason::Pinned) {
                writeHistogram(json, "mounted", site.mounted);
                writeHistogram(json, "waited", site.away);
            }
        });
    };
    json.object([&] {
        json.field("yields", yields_.yields());
        json.field("dropped", yields_.dropped);
        json.field("seconds", std::chrono::duration<double>(yields_.recorded).count());
        json.field("mounts", yields_.mounts);
        json.field("pinnedMounts", yields_.pinnedMounts);
        json.field("starts", yields_.starts);
        json.field("ends", yields_.count(YieldReason::End));
        json.object("reasons", [&] {
            for (const YieldReason reason : yieldReasons) {
                json.field(nameOf(reason), yields_.count(reason));
            }
        });
        json.field("estimated", !ranking_.exact);
        writeHistogram(json, "queued", ranking_.queued);
        json.array("sites", [&] { std::ranges::for_each(shown(ranking_.yields), writeSite); });
        json.array("pins", [&] { std::ranges::for_each(shown(ranking_.pins), writeSite); });
    });
}

} // namespace loomglass
