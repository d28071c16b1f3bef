#include "app/reports/findings_report.h"

#include "app/reports/json_writer.h"
#include "app/reports/snapshot_report.h"
#include "app/reports/terminal_text.h"
#include "models/analysis/wait_words.h"
#include "models/store/figures.h"

#include <fmt/chrono.h>

#include <ostream>

namespace loomglass {
namespace {

/// The frames to look at, a few on each side of them, and both ends of the stack.
void writeEvidenceStack(const Symbols& symbols, StackId id, const Evidence& evidence,
                        std::ostream& out) {
    constexpr std::size_t wholeUpTo = 24;
    constexpr std::size_t context = 3;
    const Stack stack = symbols.stack(id);
    std::vector<bool> marked(stack.size());
    std::vector<bool> shown(stack.size(), stack.size() <= wholeUpTo);
    const auto showAround = [&](std::size_t depth) {
        std::fill(shown.begin() + (depth - std::min(depth, context)),
                  shown.begin() + std::min(depth + context + 1, stack.size()), true);
    };
    for (const FrameId frame : evidence.frames) {
        if (const auto at = std::ranges::find(stack, frame); at != stack.end()) {
            marked[at - stack.begin()] = true;
            showAround(at - stack.begin());
        }
    }
    if (!stack.empty()) {
        showAround(0);
        showAround(stack.size() - 1);
    }
    std::int64_t skipped = 0;
    for (std::size_t depth = 0; depth < stack.size(); ++depth) {
        if (!shown[depth]) {
            ++skipped;
            continue;
        }
        if (skipped > 0) {
            out << "        ... " << formatCount(skipped, "frame") << '\n';
            skipped = 0;
        }
        out << (marked[depth] ? "      > at " : "        at ")
            << terminalText(toString(symbols.frame(stack[depth]))) << '\n';
    }
}

void writeFindingText(const Snapshot& snapshot, const Finding& finding, std::ostream& out) {
    constexpr std::size_t maxNamed = 3;
    out << fmt::format("\n[{}] {} ({})\n", nameOf(finding.severity), finding.title, finding.kind)
        << "  " << terminalText(finding.summary) << "\n  Advice: " << terminalText(finding.advice)
        << '\n';
    for (const Evidence& evidence : finding.evidence) {
        out << "\n    " << terminalText(evidence.text) << '\n';
        if (const std::size_t count = evidence.threads.size(); count > 1) {
            for (std::size_t i = 0; i < std::min(count, maxNamed); ++i) {
                out << (i == 0 ? "    " : ", ")
                    << terminalText(threadWords(snapshot, evidence.threads[i]));
            }
            out << (count > maxNamed ? " and " + formatCount(count - maxNamed) + " more\n" : "\n");
        }
        writeEvidenceStack(snapshot.symbols, snapshot.threads[evidence.threads.front()].stack,
                           evidence, out);
    }
}

void writeFindingJson(const Snapshot& snapshot, const Finding& finding, JsonWriter& json) {
    const auto threads = [&](std::span<const ThreadIndex> indexes) {
        json.array("threads", [&] {
            for (const ThreadIndex index : indexes) {
                json.value(snapshot.threads[index].id);
            }
        });
    };
    const auto frames = [&](std::string_view name, std::span<const FrameId> ids) {
        json.array(name, [&] {
            for (const FrameId id : ids) {
                json.value(toString(snapshot.symbols.frame(id)));
            }
        });
    };
    json.field("kind", finding.kind);
    json.field("severity", nameOf(finding.severity));
    json.field("title", finding.title);
    json.field("summary", finding.summary);
    json.field("advice", finding.advice);
    threads(finding.threads());
    frames("frames", finding.frames());
    json.array("evidence", [&] {
        for (const Evidence& evidence : finding.evidence) {
            json.object([&] {
                const Thread& example = snapshot.threads[evidence.threads.front()];
                json.field("text", evidence.text);
                json.field("count", evidence.threads.size());
                json.field("thread", example.id);
                frames("stack", snapshot.symbols.stack(example.stack));
            });
        }
    });
}

} // namespace

void writeFindingsText(const Diagnosis& diagnosis, std::ostream& out) {
    const Snapshot& snapshot = *diagnosis.snapshot;
    out << terminalText(describeTarget(snapshot.target)) << '\n';
    if (snapshot.time != WallTime()) {
        out << fmt::format("{:%F %T} UTC, ",
                           fmt::gmtime(std::chrono::system_clock::to_time_t(snapshot.time)));
    }
    out << formatCount(snapshot.count(ThreadKind::Virtual), "virtual thread");
    if (diagnosis.watched > Duration::zero()) {
        out << ", watched for " << formatDuration(diagnosis.watched);
    }
    out << ". " << diagnosis.carriers << '\n';
    if (diagnosis.findings.empty()) {
        out << (diagnosis.tooEarly ? "\nIt is too early to tell.\n" : "\nNo findings.\n");
    }
    for (const Finding& finding : diagnosis.findings) {
        writeFindingText(snapshot, finding, out);
    }
}

void writeFindingsJson(const Diagnosis& diagnosis, std::ostream& out) {
    JsonWriter json(out);
    json.object([&] {
        json.field("seconds", std::chrono::duration<double>(diagnosis.watched).count());
        json.field("carriers", diagnosis.carriers);
        json.array("findings", [&] {
            for (const Finding& finding : diagnosis.findings) {
                json.object([&] { writeFindingJson(*diagnosis.snapshot, finding, json); });
            }
        });
    });
}

} // namespace loomglass
