#include "app/reports/export_formats.h"
#include "app/reports/html_style.h"
#include "app/reports/snapshot_report.h"
#include "app/reports/terminal_text.h"
#include "models/analysis/flame_layout.h"
#include "models/findings/diagnosis.h"
#include "models/store/figures.h"

#include <QString>
#include <fmt/core.h>

#include <ostream>
#include <utility>

namespace loomglass {
namespace {

std::string htmlText(std::string_view text) {
    return QString::fromStdString(terminalText(text)).toHtmlEscaped().toStdString();
}

class HtmlReport {
public:
    HtmlReport(std::ostream& out, const ExportRequest& request, const Work& work)
        : out_(out),
          request_(request),
          snapshot_(*request.snapshot),
          work_(work),
          selected_(request.choice.select(snapshot_)) {}

    void write() {
        const std::string title = htmlText(describeTarget(snapshot_.target));
        // The page needs no script and no network, so it is allowed neither.
        out_ << "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
                "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                "style-src 'unsafe-inline'\">\n"
                "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
             << "<title>" << title << " - Loomglass</title>\n<style>" << htmlStyle
             << "</style></head><body>\n<h1>" << title << "</h1>\n";
        writeCounts();
        writeFindings();
        writeFlame();
        writeGroups();
        writeCaveats();
        out_ << "</body></html>\n";
    }

private:
    // A ticket's attachment has to stay small, whatever the JVM holds.
    static constexpr std::size_t mostGroups = 200;
    static constexpr std::size_t mostFrames = 256;
    static constexpr std::size_t mostNames = 5;
    static constexpr std::uint32_t mostFlameRows = 64;

    void element(std::string_view tag, std::string_view style, std::string_view text) {
        out_ << fmt::format("<{0} class=\"{1}\">{2}</{0}>\n", tag, style, htmlText(text));
    }

    void writeCounts() {
        element("p", "quiet",
                "Loomglass report" +
                    (snapshot_.time == WallTime{} ? "" : " of " + isoTime(snapshot_.time)));
        const auto tile = [&](std::uint32_t count, std::string_view what) {
            out_ << fmt::format("<div><b>{}</b>{}</div>", formatCount(count), what);
        };
        out_ << "<div class=tiles>";
        for (std::size_t i = 0; i < kindNames.size(); ++i) {
            tile(snapshot_.kindCounts[i], kindNames[i]);
        }
        out_ << "</div>\n<p class=quiet>Virtual threads by state</p><div class=tiles>";
        for (std::size_t i = 0; i < stateNames.size(); ++i) {
            if (snapshot_.stateCounts[i] > 0) {
                tile(snapshot_.stateCounts[i], stateNames[i]);
            }
        }
        out_ << "</div>\n";
    }

    void writeFindings() {
        const Diagnosis diagnosis = diagnose(*request_.session, request_.snapshot, work_);
        out_ << "<h2>Findings</h2>\n";
        if (diagnosis.findings.empty()) {
            element("p", "",
                    (diagnosis.tooEarly ? "It was too early to tell. " : "None. ") +
                        diagnosis.carriers);
        }
        for (const Finding& finding : diagnosis.findings) {
            out_ << "<section class=" << nameOf(finding.severity) << ">";
            element("h3", "", fmt::format("{} ({})", finding.title, nameOf(finding.severity)));
            element("p", "", finding.summary);
            element("p", "quiet", finding.advice);
            for (const Evidence& evidence : finding.evidence) {
                writeThreads(htmlText(evidence.text), evidence.threads);
            }
            out_ << "</section>\n";
        }
    }

    void writeFlame() {
        const CallTree tree(snapshot_.symbols, weighByThreads(snapshot_, selected_),
                            {.foldJdk = true, .foldRecursion = true}, work_);
        std::string boxes;
        std::uint32_t rows = 0;
        for (const FlameBox& box : layOutFlame(tree, CallTree::root, 100, 0.2)) {
            const CallTree::Node& node = tree[box.node];
            const CallTree::Label& label = tree.labelOf(box.node);
            if (node.depth < mostFlameRows) {
                rows = std::max(rows, node.depth + 1);
                boxes +=
                    fmt::format("<div class={} style=\"left:{:.3f}%;width:{:.3f}%;top:{}px\" "
                                "title=\"{}: {}\">{}</div>\n",
                                label.jdk ? "jdk" : "own", box.left, box.width, node.depth * 20,
                                htmlText(label.name), formatCount(node.weight, "thread"),
                                htmlText(std::string_view(label.name).substr(label.packageLength)));
            }
        }
        out_ << "<h2>Merged stacks</h2>\n";
        element(
            "p", "quiet",
            fmt::format("By threads, callers above, to a depth of {}. JDK frames and recursion "
                        "are folded.{}",
                        mostFlameRows,
                        request_.choice.takesAll() ? "" : " From here on, threads are filtered."));
        out_ << "<div class=flame style=\"height:" << rows * 20 << "px\">\n" << boxes << "</div>\n";
    }

    void writeGroups() {
        const Grouping grouping = groupThreads(snapshot_, selected_);
        const std::size_t shown = std::min(grouping.groups.size(), mostGroups);
        element("h2", "",
                formatCount(selected_.size(), "thread") + " in " +
                    formatCount(grouping.groups.size(), "group"));
        for (const Group& group : std::span(grouping.groups).first(shown)) {
            const Frame* title = snapshot_.symbols.titleFrame(group.key.stack);
            writeThreads(
                fmt::format("<b class=count>{}</b><span class=state>{}</span><code>{}</code>",
                            formatCount(group.count), nameOf(group.key.state),
                            title != nullptr ? htmlText(toString(*title)) : "(no stack)"),
                grouping.membersOf(group));
        }
        if (shown < grouping.groups.size()) {
            element("p", "quiet", fmt::format("Only the {} largest are shown.", shown));
        }
    }

    /// The first thread's stack stands for all.
    void writeThreads(std::string_view summaryHtml, std::span<const ThreadIndex> threads) {
        std::string names;
        for (const ThreadIndex index : threads.first(std::min(threads.size(), mostNames))) {
            const Thread& thread = snapshot_.threads[index];
            names += fmt::format("{}#{} \"{}\"", names.empty() ? "" : ", ", thread.id,
                                 snapshot_.nameOf(thread));
        }
        if (threads.size() > mostNames) {
            names += " and " + formatCount(threads.size() - mostNames) + " more";
        }
        out_ << "<details><summary>" << summaryHtml << "</summary>\n";
        element("p", "", names);
        out_ << "<pre>";
        const Thread& first = snapshot_.threads[threads.front()];
        const Stack stack = snapshot_.symbols.stack(first.stack);
        for (const FrameId id : stack.first(std::min(stack.size(), mostFrames))) {
            const Frame& frame = snapshot_.symbols.frame(id);
            element("span", isJdk(frame) ? "quiet" : "", toString(frame));
        }
        out_ << (stack.size() > mostFrames || first.stackCut ? "... the outer frames are cut" : "")
             << "</pre></details>\n";
    }

    void writeCaveats() {
        bool first = true;
        for (const auto& sentences :
             {request_.session->warnings(), SnapshotReport(snapshot_, {}).caveats(),
              snapshot_.target.limits}) {
            for (const std::string& sentence : sentences) {
                out_ << (std::exchange(first, false) ? "<h2>What this cannot show</h2>\n" : "");
                element("p", "", sentence);
            }
        }
    }

    std::ostream& out_;
    const ExportRequest& request_;
    const Snapshot& snapshot_;
    const Work& work_;
    std::vector<ThreadIndex> selected_;
};

} // namespace

void writeHtmlReport(std::ostream& out, const ExportRequest& request, const Work& work) {
    HtmlReport(out, request, work).write();
}

} // namespace loomglass
