#include "models/analysis/groups.h"
#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

namespace loomglass {

void findFutureCrowds(Inquiry& inquiry) {
    // A waiter for one of these parks on a node of its own, so only its stack links it to others.
    const Snapshot& snapshot = inquiry.snapshot();
    std::vector<ThreadIndex> waiters;
    for (ResourceId id = 1; id < snapshot.resources.size(); ++id) {
        const std::string_view type = snapshot.texts[snapshot.resources[id].type];
        if (type == "java.util.concurrent.CompletableFuture$Signaller" ||
            type == "java.util.concurrent.Phaser$QNode") {
            std::ranges::copy_if(inquiry.graph().waitersOf(id), std::back_inserter(waiters),
                                 [&](ThreadIndex index) {
                                     return inquiry.thread(index).kind == ThreadKind::Virtual &&
                                            inquiry.lasted(index) && !inquiry.explained(index);
                                 });
        }
    }
    const Grouping lots = groupThreads(snapshot, waiters);
    for (const Group& lot : lots.groups) {
        if (lot.count < crowd) {
            break;
        }
        const Inquiry::Threads members = lots.membersOf(lot);
        const std::string_view type =
            snapshot.texts[snapshot.resources[inquiry.thread(members.front()).waitsOn].type];
        const std::string text =
            fmt::format("{} wait for a {}{}", formatCount(lot.count, "thread"),
                        type.ends_with("QNode") ? "Phaser" : "CompletableFuture",
                        inquiry.at(inquiry.site(members.front())));
        Finding finding{
            .kind = "contention",
            .title = "Many threads wait at one place",
            .summary = fmt::format("{}{}{}. The JVM does not say whether it is the same one.", text,
                                   inquiry.oneLook() ? "" : ", the oldest",
                                   inquiry.forAtLeast(inquiry.longestWait(members))),
            .advice = "Find what should complete it and see what keeps that, or give the wait a "
                      "timeout."};
        inquiry.cite(finding, text, members);
        inquiry.report(std::move(finding));
    }
}

} // namespace loomglass
