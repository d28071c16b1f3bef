#include "models/items/thread_columns.h"

#include "models/items/text.h"

namespace loomglass {
namespace {

QString mountText(const Snapshot& snapshot, const Thread& thread) {
    const ThreadId partner = mountPartner(snapshot, thread);
    if (partner == 0 && snapshot.carrierOf(thread)) {
        return "unknown";
    }
    const char* relation = thread.kind == ThreadKind::Carrier ? "carries #" : "on #";
    return partner == 0 ? QString() : relation + QString::number(partner);
}

ThreadColumn ageColumn(QString title, QString explanation, Tick Thread::* tick) {
    return {
        std::move(title),
        std::move(explanation),
        108,
        true,
        [tick](const Snapshot& s, const Thread& t) { return ageText(s, t.*tick); },
        byNumber([tick](const Snapshot& s, const Thread& t) { return s.age(t.*tick).count(); })};
}

} // namespace

ThreadId mountPartner(const Snapshot& snapshot, const Thread& thread) {
    if (thread.kind == ThreadKind::Carrier) {
        const auto carrier = std::ranges::find(snapshot.carriers, thread.id, &Carrier::id);
        return carrier == snapshot.carriers.end() ? 0 : carrier->mounted;
    }
    const Carrier* carrier = snapshot.carrierOf(thread);
    return carrier ? carrier->id : 0;
}

QString ageText(const Snapshot& snapshot, Tick then) {
    return then == snapshot.now ? QString() : durationText(snapshot.age(then));
}

QString containerTitle(const Snapshot& snapshot, ContainerId container) {
    return container == 0 ? "Root container"
                          : oneLine(snapshot.texts[snapshot.containers[container].name]);
}

std::vector<ThreadColumn> standardThreadColumns() {
    using S = const Snapshot&;
    using T = const Thread&;
    const SortKeys byId = byNumber([](S, T t) { return t.id; });
    return {
        {"Name", "A group is named after its innermost frame outside the JDK.", 240, false,
         threadTitle, byText([](S s, T t) { return s.nameOf(t); })},
        {"Threads", "How many threads pass the filter.", 96, true, [](S, T) { return QString(); },
         byId},
        {"State", "What the thread is doing. Point at a state for its meaning.", 96, false,
         [](S, T t) { return toQString(nameOf(t.state)); },
         byNumber([](S, T t) { return static_cast<int>(t.state); })},
        {"Where", "The innermost frame outside the JDK.", 200, false,
         [](S s, T t) { return t.stackUnread ? "Not read" : stackTitle(s.symbols, t.stack); },
         byTitleFrame()},
        ageColumn("Unchanged",
                  "For this long, every look has found the thread at the same place. It may have "
                  "been there before Loomglass first looked. A group shows its longest.",
                  &Thread::since),
        {"Id", "Thread.threadId()", 76, true, [](S, T t) { return QString::number(t.id); }, byId},
        {"Kind", meaningOf(ThreadKind::Virtual) + u' ' + meaningOf(ThreadKind::Carrier), 80, false,
         [](S, T t) { return toQString(nameOf(t.kind)); },
         byNumber([](S, T t) { return static_cast<int>(t.kind); })},
        {"Carrier", meaningOf(ThreadKind::Carrier), 110, false, mountText,
         byNumber([](S s, T t) { return mountPartner(s, t) - 1; })},
        {"Container", "The executor or structured scope that started the thread.", 220, false,
         [](S s, T t) { return containerTitle(s, t.container); },
         byText([](S s, T t) { return s.texts[s.containers[t.container].name]; })},
        ageColumn("First seen", "How long ago Loomglass first saw the thread, which may be older.",
                  &Thread::firstSeen),
    };
}

} // namespace loomglass
