#include "ui/window/stops_banners.h"

#include "models/items/stops_model.h"
#include "models/items/text.h"
#include "ui/widgets/banner.h"

namespace loomglass {
namespace {

QString heldSentence(const std::vector<HeldThread>& held) {
    if (held.size() != 1) {
        return held.empty() ? ""
                            : "Loomglass holds " + countText(std::ssize(held), "thread") + u'.';
    }
    const QString thread = "thread #" + QString::number(held.front().thread);
    return held.front().stepping
               ? "Loomglass will stop " + thread + " when its frame returns."
               : "Loomglass holds " + thread + ": " + oneLine(held.front().reason) + u'.';
}

QString breakpointsSentence(const std::vector<Breakpoint>& breakpoints) {
    constexpr std::size_t mostNamed = 4;
    QStringList places;
    std::int64_t passed = 0;
    for (const Breakpoint& each : breakpoints) {
        passed += static_cast<std::int64_t>(each.passed);
        places << (each.method.empty()
                       ? oneLine(each.file) + u':' + QString::number(each.line)
                       : withoutPackage(oneLine(each.className)) + u'.' + oneLine(each.method)) +
                      (each.thread != 0 ? " for #" + QString::number(each.thread) : QString()) +
                      (each.sites == 0 ? " (no loaded code there)" : "");
    }
    if (places.empty()) {
        return {};
    }
    return countText(places.size(), "breakpoint") + ": " + places.mid(0, mostNamed).join(", ") +
           (breakpoints.size() > mostNamed ? ", …" : ".") +
           (passed == 0 ? QString()
                        : " Let through to keep a carrier free, or because it was no safe place "
                          "to stop: " +
                              countText(passed, "hit") + u'.');
}

} // namespace

QWidget* heldBanner(Workspace& workspace) {
    auto* banner = new Banner;
    StopsModel& model = StopsModel::of(workspace);
    banner->addButton("Show", [&workspace, &model] {
        std::vector<ThreadId> threads;
        std::ranges::transform(model.stops().held, std::back_inserter(threads),
                               &HeldThread::thread);
        if (!threads.empty()) {
            workspace.showThreads("Held by Loomglass", threads);
            workspace.selectThread(threads.front());
        }
    });
    banner->addButton("Resume all", [&model] {
        model.run([](StopsPort& port, const Work& work) { return port.resume(0, work); });
    });
    QObject::connect(&model, &StopsModel::changed, banner, [&model, banner] {
        banner->say(heldSentence(model.stops().held), Tone::Warning);
    });
    return banner;
}

QWidget* breakpointsBanner(Workspace& workspace) {
    auto* banner = new Banner;
    StopsModel& model = StopsModel::of(workspace);
    banner->addButton("Remove all", [&model] {
        model.run([stops = model.stops()](StopsPort& port, const Work& work) {
            for (const Breakpoint& each : stops.breakpoints) {
                port.removeBreakpoint(each.id, work);
            }
            return port.state(work);
        });
    });
    QObject::connect(&model, &StopsModel::changed, banner, [&model, banner] {
        banner->say(breakpointsSentence(model.stops().breakpoints));
    });
    return banner;
}

} // namespace loomglass
