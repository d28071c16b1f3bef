#include "app/sources/dumps/blind_spots.h"

#include "models/store/figures.h"

namespace loomglass::dumps {

std::vector<std::string> blindSpotsOf(const Dump& dump, const Inference& inference) {
    std::vector<std::string> sentences;
    const auto sayIf = [&](bool applies, std::string sentence) {
        if (applies) {
            sentences.push_back(std::move(sentence));
        }
    };
    const bool full = dump.format != Format::Print;
    const bool stated = std::ranges::any_of(dump.threads, [](const DumpThread& thread) {
        return thread.state != JavaState::Unstated && !thread.printed;
    });
    sayIf(!full, "Thread.print and jstack leave out every virtual thread that is not on a carrier. "
                 "For all of them, run: jcmd PID Thread.dump_to_file -format=json FILE");
    sayIf(!full && std::ranges::any_of(dump.threads, &DumpThread::stackUnread),
          "This JDK prints neither the name nor the stack of a virtual thread on a carrier.");
    sayIf(full && !stated,
          "This dump has no states, so they are inferred from frames. A parked thread may already "
          "be queued for a carrier, and one that is blocked on a monitor shows as unknown.");
    sayIf(full && !stated, "It does not say which lock a virtual thread holds or waits for, so "
                           "deadlocks among virtual threads go unseen.");
    sayIf(full && stated && javaFeatureOf(dump) < 26,
          "It does not say which virtual thread holds a java.util.concurrent lock, so deadlocks on "
          "such locks go unseen.");
    sayIf(full && !dump.merged && (dump.format == Format::Plain || !stated),
          "It does not say which carrier a thread is on. Open a Thread.print of the same moment "
          "together with it.");
    sayIf(full && stated && !dump.merged && inference.hasStuckInitialiser(),
          "A class initialiser is waiting, and threads that wait for it look like running ones, so "
          "both show as unknown. A Thread.print of the same moment tells them apart.");
    sayIf(dump.format == Format::Plain, "The plain format has no executors or scopes.");
    sayIf(full,
          "Threads were read one by one, so they may never have been in these states at once.");
    sayIf(dump.unlisted > 0, "The JVM counted " +
                                 formatCount(static_cast<std::int64_t>(dump.unlisted), "thread") +
                                 " more than it listed (-Djdk.trackAllThreads=false).");
    sayIf(dump.cut, "The dump is incomplete, so threads are missing.");
    sayIf(!dump.time, "The dump does not say when it was taken.");
    sentences.emplace_back("A dump has no yields, locals or heap, and durations only as far as "
                           "several dumps of one process show them.");
    return sentences;
}

} // namespace loomglass::dumps
