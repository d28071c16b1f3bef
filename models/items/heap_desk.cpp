#include "models/items/heap_desk.h"

#include "models/items/text.h"

#include <cmath>

namespace loomglass {

HeapDesk& HeapDesk::of(Workspace& workspace) {
    auto* existing = workspace.findChild<HeapDesk*>();
    return existing != nullptr ? *existing : *new HeapDesk(workspace);
}

HeapDesk::HeapDesk(Workspace& workspace) : QObject(&workspace), workspace_(workspace) {
    workspace.track(job_, "Looking at the heap");
    connect(&job_, &Job::started, this, &HeapDesk::changed);
    connect(&job_, &Job::finished, this, &HeapDesk::changed);
    connect(&workspace, &Workspace::viewChanged, this, &HeapDesk::changed);
    connect(&workspace, &Workspace::sessionChanged, this, &HeapDesk::changed);
}

bool HeapDesk::connected() const {
    return workspace_.connected() && workspace_.session()->port<HeapPort>() != nullptr;
}

const HeapFacts& HeapDesk::facts() const {
    static const HeapFacts none;
    const SnapshotPtr snapshot = workspace_.snapshot();
    return snapshot && snapshot->heap ? *snapshot->heap : none;
}

QString HeapDesk::withPause(const QString& action, HeapWork work) const {
    const SnapshotPtr latest = workspace_.session()->latest();
    if (!latest || !connected()) {
        return action;
    }
    // One digit is all that the guess is good for, and it keeps the caption still.
    const double guess = std::max(1e6, static_cast<double>(expectedPause(*latest, work).count()));
    const double unit = std::pow(10, std::floor(std::log10(guess)));
    return dotted({action, "pauses about " + durationText(Duration(
                                                 std::llround(std::round(guess / unit) * unit)))});
}

QString HeapDesk::freeName(const QString& wish) const {
    QString name = wish;
    for (int number = 2; std::ranges::count(*facts().sets, name.toStdString(), &TagSet::name) > 0;
         ++number) {
        name = wish + u' ' + QString::number(number);
    }
    return name;
}

template <class Ask, class Deliver>
void HeapDesk::ask(const Ask& question, const Deliver& deliver) {
    if (!ready()) {
        workspace_.announce(connected() ? "Another question about the heap is still being answered."
                                        : "The JVM is no longer there to ask.");
        return;
    }
    job_.run(
        [session = workspace_.session(), question](const Work& work) {
            auto answer = question(*session->template port<HeapPort>(), work);
            // The page shows snapshots, and the next one has the news.
            session->template port<CensusPort>()->refresh(work);
            return answer;
        },
        [this, deliver](const auto& answer) {
            workspace_.showNewest();
            deliver(answer);
        });
}

void HeapDesk::count(const CountRequest& request) {
    ask([request](HeapPort& heap, const Work& work) { return heap.count(request, work); },
        [](const auto&) {});
}

void HeapDesk::findHolders(const HeapSubject& subject) {
    ask([subject](HeapPort& heap, const Work& work) { return heap.findHolders(subject, work); },
        [this](const auto& result) { emit holdersFound(result); });
}

void HeapDesk::measureThreads() {
    ask([](HeapPort& heap, const Work& work) { return heap.findHolders({}, work); },
        [](const auto&) {});
}

void HeapDesk::findPath(std::uint64_t number) {
    ask([number](HeapPort& heap, const Work& work) { return heap.findPath(number, work); },
        [this, number](const auto& path) { emit pathFound(number, *path); });
}

void HeapDesk::addSet(const std::function<TagSet(HeapPort&, const Work&)>& add) {
    ask(add, [this](const auto& set) {
        workspace_.showPage("Heap");
        emit setAdded(toQString(set->name));
    });
}

void HeapDesk::removeSet(const std::string& name) {
    ask(
        [name](HeapPort& heap, const Work& work) {
            heap.removeTagSet(name, work);
            return name;
        },
        [](const auto&) {});
}

} // namespace loomglass
