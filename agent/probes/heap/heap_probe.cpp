#include "agent/probes/heap/heap_probe.h"

#include "agent/probes/census/census.h"
#include "agent/probes/heap/heap_counter.h"
#include "agent/probes/heap/holders.h"
#include "agent/probes/heap/root_path.h"
#include "agent/probes/heap/thread_seeds.h"
#include "agent/probes/locals/locals_probe.h"

#include <fmt/core.h>

#include <thread>

namespace loomglass::agent {

using protocol::Message;

namespace {

/// No command has changed anything by the time that its walk is given up.
template <class Answer>
void untilSafe(jvm::Jni jni, Answer answer) {
    constexpr int attempts = 12;
    for (int attempt = 1;; ++attempt) {
        try {
            const jvm::LocalFrame frame(jni, 256);
            return answer();
        } catch (const hotspot::ThreadIsBeingBuilt&) {
            if (attempt == attempts) {
                throw;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(5 * attempt));
        }
    }
}

} // namespace

class HeapProbe::Service {
public:
    Service(Context& context, CensusProbe& census, LocalsProbe& locals)
        : context_(context), census_(census), locals_(locals) {}

    void answer(jvm::Jni jni, const Request& request, const wire::CountHeapT& wanted) {
        if (wanted.scope > wire::HeapScope::MAX) {
            throw protocol::Malformed("There is no such scope.");
        }
        request.reply(Message::pack(counter_.count(jni, request, wanted)));
        countsDue_ = countsDue_ || wanted.class_name.empty();
    }

    void answer(jvm::Jni jni, const Request& request, const wire::AddTagSetT& wanted) {
        sets_.checkRoomFor(wanted.name);
        const WalkMeans means{context_.vm, jni, request, classes_};
        wire::TagSetT set{.name = wanted.name};
        CollectedObjects found;
        if (const auto& subject = wanted.instances) {
            const auto types = classesNamed(means.loaded, subject->class_name, subject->class_id);
            set.source = "instances of " + types.front().info->name;
            found = instancesOf(means, types);
        } else if (wanted.object != 0) {
            jobject object = locals_.objects(jni, request.client()->id()).find(wanted.object);
            set.source = (wanted.deep ? "reachable from one " : "one ") +
                         classes_.ofObject(jni, object).name;
            found = wanted.deep ? reachableFrom(means, {&object, 1})
                                : CollectedObjects{{object}, {wallClockNow(), 0, 0}};
        } else {
            const std::vector<jobject> threads = threadsWith(jni, wanted.threads);
            set.source = wanted.threads.size() == 1
                             ? fmt::format("reachable from thread #{}", wanted.threads.front())
                             : fmt::format("reachable from {} threads", threads.size());
            found = reachableFrom(means, threads);
        }
        set.pause = found.pause;
        request.reply(Message::pack(sets_.add(jni, std::move(set), found.objects)));
    }

    void answer(jvm::Jni jni, const Request& /*request*/, const wire::RemoveTagSetT& wanted) {
        sets_.remove(jni, wanted.name);
    }

    void answer(jvm::Jni jni, const Request& request, const wire::ListTagSetsT& /*wanted*/) {
        sets_.sweep(jni);
        setsDue_ = sets_.sample(jni) || setsDue_;
        request.reply(Message::pack(sets_.describe()));
    }

    void answer(jvm::Jni jni, const Request& request, const wire::ListTaggedT& wanted) {
        constexpr std::uint32_t longestPage = 100'000;
        request.reply(Message::pack(sets_.list(jni, sets_.maskOf(wanted.set), wanted.after,
                                               std::min(wanted.limit, longestPage))));
    }

    void answer(jvm::Jni jni, const Request& request, const wire::OpenTaggedT& wanted) {
        ObjectTable& handles = locals_.objects(jni, request.client()->id());
        request.reply(Message::pack(
            wire::TaggedHandleT{.handle = handles.handleOf(sets_.object(jni, wanted.number))}));
    }

    void answer(jvm::Jni jni, const Request& request, const wire::FindHoldersT& wanted) {
        // The asker gets this census too, and so knows the threads of the answer.
        context_.stream.add(request.client());
        census_.takeCensus(jni);
        const HolderAnswers answers =
            findHolders({context_.vm, jni, request, classes_}, census_.census(jni), sets_,
                        wanted.subject ? *wanted.subject : wire::HeapSubjectT());
        request.reply(Message::pack(answers.holders));
        request.reply(memory_.emplace(Message::pack(answers.memory)));
        memoryDue_ = true;
    }

    void answer(jvm::Jni jni, const Request& request, const wire::FindRootPathT& wanted) {
        jobject object = sets_.object(jni, wanted.number);
        request.reply(Message::pack(findRootPath({context_.vm, jni, request, classes_},
                                                 census_.census(jni).jvmtiStacks(), object)));
    }

    void publish(jvm::Jni jni, bool keyframe) {
        if (std::exchange(countsDue_, false) || keyframe) {
            for (const auto& [kind, count] : counter_.last()) {
                context_.stream.publish(Message::pack(count));
            }
        }
        if (const bool changed = sets_.sample(jni);
            std::exchange(setsDue_, false) || changed || keyframe) {
            context_.stream.publish(Message::pack(sets_.describe()));
        }
        if ((std::exchange(memoryDue_, false) || keyframe) && memory_) {
            context_.stream.publish(*memory_);
        }
    }

private:
    static jvm::Jvmti tagging(JavaVM* vm) {
        const jvm::Jvmti jvmti(vm);
        jvmti.add({.can_tag_objects = 1});
        return jvmti;
    }

    std::vector<jobject> threadsWith(jvm::Jni jni, std::span<const std::int64_t> ids) {
        std::vector<jobject> threads;
        for (const std::int64_t id : ids) {
            if (jthread thread = threadOf(jni, census_.census(jni), id)) {
                threads.push_back(thread);
            }
        }
        if (threads.empty()) {
            throw std::invalid_argument(ids.size() == 1 ? "That thread has ended."
                                                        : "All of those threads have ended.");
        }
        return threads;
    }

    Context& context_;
    CensusProbe& census_;
    LocalsProbe& locals_;
    ClassTable classes_{tagging(context_.vm)};
    TagSets sets_{context_.vm, classes_};
    HeapCounter counter_{context_, classes_, sets_};
    /// From the last holders walk.
    std::optional<Message> memory_;
    bool countsDue_ = false;
    bool setsDue_ = false;
    bool memoryDue_ = false;
};

HeapProbe::HeapProbe(Context& context, CensusProbe& census, LocalsProbe& locals)
    : context_(context), census_(census), locals_(locals) {
    const auto serve = [this]<class... Command>() {
        (context_.commands.on<Command>(
             [this](jvm::Jni jni, const Request& request, const Command& command) {
                 typename Command::NativeTableType wanted;
                 command.UnPackTo(&wanted);
                 untilSafe(jni, [&] { service().answer(jni, request, wanted); });
             }),
         ...);
    };
    serve.operator()<wire::CountHeap, wire::AddTagSet, wire::RemoveTagSet, wire::ListTagSets,
                     wire::ListTagged, wire::OpenTagged, wire::FindHolders, wire::FindRootPath>();
}

HeapProbe::~HeapProbe() = default;

HeapProbe::Service& HeapProbe::service() {
    if (!service_) {
        service_ = std::make_unique<Service>(context_, census_, locals_);
    }
    return *service_;
}

void HeapProbe::censusBegins(jvm::Jni /*jni*/, bool keyframe) {
    keyframe_ = keyframe;
}

void HeapProbe::censusEnds(jvm::Jni jni) {
    context_.stream.publish(Message::pack(heapUse(jni)));
    if (service_) {
        service_->publish(jni, keyframe_);
    }
}

} // namespace loomglass::agent
