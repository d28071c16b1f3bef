#include "agent/probes/trace/trace_probe.h"

#include "agent/probes/census/census.h"
#include "agent/probes/trace/trace_events.h"
#include "agent/probes/trace/trace_job.h"
#include "agent/server/log.h"

#include <fmt/core.h>

namespace loomglass::agent {
namespace {

constexpr std::ptrdiff_t maxOpenTraces = 4;
constexpr std::ptrdiff_t maxClosedTraces = 2;
constexpr std::uint32_t maxTraceEvents = 1'000'000;
constexpr std::chrono::nanoseconds longestTrace = std::chrono::hours(1);
constexpr jvmtiCapabilities exactCapabilities{.can_access_local_variables = 1,
                                              .can_generate_method_entry_events = 1,
                                              .can_generate_method_exit_events = 1};

ContinuationMembers findContinuationMembers(jvm::Jni jni) {
    // Its initialiser reads no setting that an application could still make.
    jclass type = jni.coreClass("jdk/internal/vm/Continuation");
    return {jni.method(type, "run", "()V"),
            jni.checked(jni->GetStaticMethodID(type, "enter", "(Ljdk/internal/vm/Continuation;Z)V"),
                        "enter"),
            jni.field(type, "done", "Z"), jni.field(type, "tail", "Ljdk/internal/vm/StackChunk;")};
}

/// Where the frame that a stack trace shows at `depth` is among those that JVMTI gives.
std::size_t findShownFrame(Census& census, const RawStack& stack, std::size_t depth,
                           std::string_view method) {
    for (std::size_t i = 0; i < stack.size(); ++i) {
        const JvmtiStack one = census.jvmtiStacks().resolve({&stack[i], 1});
        if (!one.frames.empty() && depth-- == 0) {
            const jvm::Method& found = one.activations.front().body->method;
            if (found.className + '.' + found.name == method) {
                return i;
            }
            break;
        }
    }
    throw std::runtime_error("The thread has moved on, and that frame is no longer in its place.");
}

TraceJob::Subject subjectOf(jvm::Jni jni, const JavaView& java, jthread thread) {
    return {{jni, thread},
            jni->GetLongField(thread, java.thread.id.id),
            jni.text(jni->GetObjectField(thread, java.thread.name.id))};
}

/// As a `Seen` event has it.
std::int64_t carrierUnder(jvm::Jvmti jvmti, jvm::Jni jni, jthread thread) {
    return jni->IsVirtualThread(thread) == JNI_TRUE
               ? MountFields::of(jvmti, jni, thread).carrierOf(jni, thread)
               : -1;
}

} // namespace

TraceProbe::TraceProbe(Context& context, CensusProbe& census, StopsProbe& stops)
    : context_(context),
      census_(census),
      breakpoints_(stops.breakpoints()),
      exitFlush_(context.worker, [this](jvm::Jni jni) {
          endAll(jni, wire::TraceStatus::JvmEnded, [](const TraceJob&) { return true; });
      }) {
    if (context.options.full) {
        // What one environment had at launch, others can take later.
        context.jvmti.add(exactCapabilities);
    }
    context.commands.on<wire::StartTrace>(
        [this](jvm::Jni jni, const Request& request, const wire::StartTrace& command) {
            request.reply(protocol::Message::pack(
                wire::TraceStartedT{.id = start(jni, request.client()->id(), command)}));
        });
    context.commands.on<wire::StopTrace>(
        [this](jvm::Jni jni, const Request&, const wire::StopTrace& command) {
            endAll(jni, wire::TraceStatus::Stopped,
                   [&](const TraceJob& job) { return job.id == command.id(); });
        });
}

TraceProbe::~TraceProbe() = default;

TraceEvents& TraceProbe::events(jvm::Jni jni) {
    if (!events_) {
        const JavaView& java = census_.census(jni).java();
        const jvm::Jvmti jvmti(context_.vm);
        if (context_.options.full) {
            jvmti.add(exactCapabilities);
        }
        jthread worker = nullptr;
        jvmti.check(jvmti->GetCurrentThread(&worker), "GetCurrentThread");
        workerId_ = java.idOf(worker);
        events_ = std::make_unique<TraceEvents>(jvmti, java.thread.id.id);
    }
    return *events_;
}

std::shared_ptr<TraceJob> TraceProbe::makeJob(jvm::Jni jni, const wire::StartTrace& command) {
    if (const std::string refusal = context_.eventsRefusal(); !refusal.empty()) {
        throw std::runtime_error(refusal);
    }
    if (command.max_events() > maxTraceEvents || command.duration() > longestTrace.count()) {
        throw std::runtime_error(
            "A trace lasts an hour at most, and has at most 1,000,000 events.");
    }
    if (std::ranges::count(jobs_, false, &TraceJob::closed) >= maxOpenTraces) {
        throw std::runtime_error(fmt::format("At most {} traces run at once.", maxOpenTraces));
    }
    const jvm::Jvmti jvmti = events(jni).jvmti();
    auto job = std::make_shared<TraceJob>(ThreadTrace::Setup{
        .jvmti = jvmti,
        .preemption = {context_, jvmti, jni},
        .continuation = findContinuationMembers(jni),
        .exact = context_.options.full,
        .watchesFrame = command.frame_depth().has_value(),
        .maxEvents = command.max_events(),
        .onEnd = [this] { context_.worker.post([this](jvm::Jni jni) { update(jni); }); }});
    job->duration = command.duration();
    job->method = flatbuffers::GetString(command.method());
    return job;
}

std::uint32_t TraceProbe::start(jvm::Jni jni, ClientId client, const wire::StartTrace& command) {
    const auto job = makeJob(jni, command);
    command.thread() != 0 ? followThread(jni, *job, command) : awaitEntry(jni, job);
    job->id = ++lastId_;
    job->client = client;
    jobs_.push_back(job);
    update(jni);
    return job->id;
}

void TraceProbe::followThread(jvm::Jni jni, TraceJob& job, const wire::StartTrace& command) {
    Census& census = census_.census(jni);
    const JavaView& java = census.java();
    jthread thread = census.findThread(command.thread());
    if (thread == nullptr) {
        throw std::runtime_error("The thread has ended.");
    }
    const bool isVirtual = java.isVirtual(thread);
    const Slot slot = census.ledger().threads.find(command.thread());
    // On JDK 21, method events on a carrier can crash the JVM.
    if (slot == 0 || census.ledger().threads[slot].kind == wire::Kind::Carrier) {
        throw std::runtime_error("A carrier cannot be traced. Trace a virtual thread on it.");
    }
    if (workerId_ == command.thread()) {
        throw std::runtime_error("Loomglass cannot trace its own thread.");
    }
    if (!isVirtual && !context_.options.full) {
        throw std::runtime_error(
            "A platform thread has no yields, and its calls show only in full "
            "mode. Launch the JVM from Loomglass, or with -agentpath:LIB=full.");
    }

    RawStack stack = job.trace->stackOf(thread);
    std::optional<std::size_t> awaited;
    if (const auto depth = command.frame_depth()) {
        awaited = findShownFrame(census, stack, *depth, job.method);
    }
    job.subject = subjectOf(jni, java, thread);
    job.trace->begin(std::move(stack), carrierUnder(context_.jvmti, jni, thread), awaited);
    events_->follow(thread, command.thread(), isVirtual, job.trace);
    job.claimed = job.followed = true;
    if (awaited) {
        // It may have popped before the events were on.
        job.trace->checkAwaited(job.trace->stackOf(thread));
    }
}

void TraceProbe::awaitEntry(jvm::Jni jni, const std::shared_ptr<TraceJob>& job) {
    const std::size_t dot = job->method.rfind('.');
    if (dot == std::string::npos || dot == 0 || dot + 1 == job->method.size()) {
        throw std::runtime_error("Name the method with its class, as in shop.Checkout.pay.");
    }
    const Breakpoints::Id id =
        breakpoints_.add(jni, {job->method.substr(0, dot), job->method.substr(dot + 1)},
                         [this, &java = census_.census(jni).java(),
                          weak = std::weak_ptr(job)](jvm::Jni jni, jthread thread) {
                             if (const auto job = weak.lock(); job && !job->claimed) {
                                 followEntrant(jni, *job, java, thread);
                             }
                         });
    job->trigger = {job.get(), [this, id](void*) { breakpoints_.remove(id); }};
}

void TraceProbe::followEntrant(jvm::Jni jni, TraceJob& job, const JavaView& java,
                               jthread thread) const {
    TraceJob::Subject subject = subjectOf(jni, java, thread);
    if (subject.id == workerId_ ||
        context_.jvmti.className(jni->GetObjectClass(thread)) ==
            "jdk.internal.misc.CarrierThread" ||
        job.claimed.exchange(true)) {
        return;
    }
    job.subject = std::move(subject);
    try {
        const std::int64_t carrier = carrierUnder(context_.jvmti, jni, thread);
        job.trace->beginAtEntry(thread, carrier);
        events_->follow(thread, job.subject.id, carrier >= 0, job.trace);
    } catch (const std::exception& error) {
        logWarning(error.what());
        job.trace->end(wire::TraceStatus::Stopped);
    }
    job.followed = true;
}

void TraceProbe::endAll(jvm::Jni jni, wire::TraceStatus reason,
                        const std::function<bool(const TraceJob&)>& which) {
    for (const auto& job : jobs_) {
        if (which(*job)) {
            job->trace->end(reason);
        }
    }
    update(jni);
}

void TraceProbe::clientLeft(jvm::Jni jni, ClientId client) {
    endAll(jni, wire::TraceStatus::Stopped,
           [&](const TraceJob& job) { return job.client == client; });
    std::erase_if(jobs_, [&](const auto& job) { return job->client == client && job->closed; });
}

void TraceProbe::censusBegins(jvm::Jni jni, bool keyframe) {
    for (const auto& job : jobs_) {
        if (keyframe) {
            job->sent = 0;
            job->publish(census_.census(jni), context_.stream);
        }
    }
}

void TraceProbe::update(jvm::Jni jni) {
    for (const auto& job : jobs_) {
        if (job->closed) {
            continue;
        }
        if (steadyNanos() >= job->deadline()) {
            job->trace->end(job->followed ? wire::TraceStatus::TimeIsUp
                                          : wire::TraceStatus::NeverEntered);
        }
        // A thread that has claimed the job is about to switch its events on.
        job->closed = job->trace->status() != wire::TraceStatus::Running &&
                      (!job->claimed.exchange(true) || job->followed);
        if (job->claimed) {
            job->trigger.reset();
        }
        if (job->closed && job->followed) {
            events_->unfollow(job->subject.thread.get(), job->subject.id, *job->trace);
            job->subject.thread = {};
        }
        job->takenAt = steadyNanos();
        std::ranges::move(job->trace->takeRecords(), std::back_inserter(job->records));
        scheduleUpdate();
        job->publish(census_.census(jni), context_.stream);
    }
    while (std::ranges::count(jobs_, true, &TraceJob::closed) > maxClosedTraces) {
        jobs_.erase(std::ranges::find(jobs_, true, &TraceJob::closed));
    }
    exitFlush_.setArmed(std::ranges::count(jobs_, false, &TraceJob::closed) > 0);
}

void TraceProbe::scheduleUpdate() {
    if (!std::exchange(scheduled_, true)) {
        context_.worker.postAt(Worker::Clock::now() + std::chrono::milliseconds(100),
                               [this](jvm::Jni jni) {
                                   scheduled_ = false;
                                   update(jni);
                               });
    }
}

} // namespace loomglass::agent
