#include "models/items/diagnostician.h"

#include "models/analysis/wait_graph.h"
#include "models/items/text.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace loomglass {
namespace {

/// A diagnosis, with what it takes to find the badge of a row at once.
struct BadgedDiagnosis {
    Diagnosis diagnosis;
    boost::unordered_flat_map<ThreadId, const Finding*> ofThread;
    std::map<GroupKey, const Finding*> ofGroup;

    template <class Map, class Key>
    static std::optional<Badge> badge(const Map& findings, const Key& key) {
        const auto entry = findings.find(key);
        if (entry == findings.end()) {
            return std::nullopt;
        }
        const Finding& finding = *entry->second;
        return Badge{toQString(finding.kind), toQString(finding.summary), toneOf(finding.severity)};
    }
};

BadgedDiagnosis withBadges(Diagnosis diagnosis) {
    BadgedDiagnosis badged{std::move(diagnosis)};
    for (const Finding& finding : badged.diagnosis.findings) {
        for (const ThreadIndex index : finding.threads()) {
            const Thread& thread = badged.diagnosis.snapshot->threads[index];
            badged.ofThread.try_emplace(thread.id, &finding);
            badged.ofGroup.try_emplace(groupKeyOf(thread), &finding);
        }
    }
    return badged;
}

} // namespace

Tone toneOf(Severity severity) {
    return severity == Severity::Critical  ? Tone::Critical
           : severity == Severity::Warning ? Tone::Warning
                                           : Tone::Accent;
}

QString identityOf(const Diagnosis& diagnosis, const Finding& finding) {
    const std::vector<FrameId> frames = finding.frames();
    return toQString(finding.kind) +
           (frames.empty()
                ? QString()
                : toQString(toString(diagnosis.snapshot->symbols.frame(frames.front()))));
}

bool hasWaitEdges(const Snapshot& snapshot, const Finding& finding) {
    return std::ranges::any_of(finding.evidence, [&](const Evidence& evidence) {
        const Thread& thread = snapshot.threads[evidence.threads.front()];
        return thread.waitsOn != 0 || needsCarrier(thread);
    });
}

QString findingText(const Diagnosis& diagnosis, const Finding& finding) {
    const Snapshot& snapshot = *diagnosis.snapshot;
    QStringList parts{toQString(finding.title + "\n" + finding.summary + "\n" + finding.advice)};
    for (const Evidence& evidence : finding.evidence) {
        parts << toQString(evidence.text) + u'\n' +
                     stackText(snapshot.symbols, snapshot.threads[evidence.threads.front()].stack);
    }
    return parts.join("\n\n");
}

Diagnostician& Diagnostician::of(Workspace& workspace) {
    auto* existing = workspace.findChild<Diagnostician*>();
    return existing != nullptr ? *existing : *new Diagnostician(workspace);
}

Diagnostician::Diagnostician(Workspace& workspace) : QObject(&workspace), workspace_(workspace) {
    connect(&workspace, &Workspace::viewChanged, this, &Diagnostician::update);
    connect(&job_, &Job::finished, this, &Diagnostician::update);
    connect(&job_, &Job::failed, this, [this](const QString& why) {
        workspace_.announce("The findings are out of date: " + why, Tone::Warning);
    });
    update();
}

void Diagnostician::update() {
    if (job_.busy() || !workspace_.view() || workspace_.snapshot() == asked_) {
        return;
    }
    discard(std::exchange(asked_, workspace_.snapshot()));
    job_.run([session = workspace_.session(), snapshot = asked_](
                 const Work& work) { return withBadges(diagnose(*session, snapshot, work)); },
             [this](const std::shared_ptr<const BadgedDiagnosis>& result) {
                 diagnosis_ = {result, &result->diagnosis};
                 workspace_.setBadges(
                     "findings", {[result](const Thread& thread) {
                                      return BadgedDiagnosis::badge(result->ofThread, thread.id);
                                  },
                                  [result](GroupKey group) {
                                      return BadgedDiagnosis::badge(result->ofGroup, group);
                                  }});
                 emit changed();
             });
}

const Finding* Diagnostician::focused() const {
    if (!diagnosis_ || diagnosis_->findings.empty()) {
        return nullptr;
    }
    const auto& findings = diagnosis_->findings;
    const auto found = std::ranges::find(
        findings, focus_, [&](const Finding& each) { return identityOf(*diagnosis_, each); });
    return found == findings.end() ? &findings.front() : &*found;
}

void Diagnostician::focus(const Diagnosis& diagnosis, const Finding& finding) {
    focus_ = identityOf(diagnosis, finding);
    emit focusMoved();
    emit changed();
}

void Diagnostician::inspect(const Evidence& evidence) {
    const Snapshot& snapshot = *diagnosis_->snapshot;
    const Thread& thread = snapshot.threads[evidence.threads.front()];
    const Stack stack = snapshot.symbols.stack(thread.stack);
    Selection selection{.thread = thread.id};
    if (!evidence.frames.empty()) {
        selection.frame = std::ranges::find(stack, evidence.frames.front()) - stack.begin();
    }
    workspace_.select(selection);
}

void Diagnostician::showThreads(const QString& label, std::vector<ThreadId> threads) {
    if (threads.size() == 1) {
        workspace_.selectThread(threads.front());
    } else if (!threads.empty()) {
        workspace_.showThreads(label, std::move(threads));
    }
}

} // namespace loomglass
