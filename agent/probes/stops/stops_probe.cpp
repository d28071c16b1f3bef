#include "agent/probes/stops/stops_probe.h"

#include "agent/probes/census/census.h"
#include "agent/server/log.h"

#include <fmt/core.h>

namespace loomglass::agent {
namespace {

/// No exception may return into the JVM.
template <class Step>
void inStopsCallback(jvmtiEnv* env, Step step) noexcept {
    try {
        step(jvm::Jvmti(env).owner<StopsProbe>());
    } catch (const std::exception& error) {
        logWarning(error.what());
    }
}

} // namespace

template <class Command, class Handler>
void StopsProbe::onCommand(Handler handler) {
    context_.commands.on<Command>(
        [this, handler](jvm::Jni jni, const Request& request, const Command& command) {
            handler(jni, request.client()->id(), command);
            report(jni, request);
        });
}

StopsProbe::StopsProbe(Context& context, CensusProbe& census)
    : context_(context), census_(census), holds_(debugger_, context.release, [this] {
          context_.worker.post([this](jvm::Jni jni) { tellCensus(jni); });
      }) {
    namespace locals = wire::locals;
    if (context.options.full) {
        setCallbacks();
    }
    onCommand<locals::ListStops>([](jvm::Jni, ClientId, const locals::ListStops&) {});
    onCommand<locals::Suspend>(
        [this](jvm::Jni jni, ClientId client, const locals::Suspend& command) {
            holds_.admit(client);
            holds_.suspend(jni, findThread(jni, command.thread()), client);
        });
    onCommand<locals::Resume>([this](jvm::Jni, ClientId, const locals::Resume& command) {
        for (const locals::HoldT& hold : holds_.list()) {
            if (command.thread() == 0 || command.thread() == hold.thread) {
                holds_.resume(hold.thread);
            }
        }
    });
    onCommand<locals::Breakpoint>(
        [this](jvm::Jni jni, ClientId client, const locals::Breakpoint& command) {
            addBreakpoint(jni, client, command);
        });
    onCommand<locals::RemoveBreakpoint>(
        [this](jvm::Jni, ClientId, const locals::RemoveBreakpoint& command) {
            if (userBreakpoints_.erase(command.id()) != 0) {
                breakpoints_.remove(command.id());
            }
        });
}

void StopsProbe::setCallbacks() {
    debugger_.jvmti().setOwner(this);
    debugger_.jvmti().setCallbacks({
        .ClassFileLoadHook =
            [](jvmtiEnv* env, JNIEnv* jni, jclass redefined, auto...) {
                if (redefined != nullptr) {
                    inStopsCallback(env, [&](auto& self) {
                        self.breakpoints_.redefinitionBegins(jni, redefined);
                    });
                }
            },
        .ClassPrepare =
            [](jvmtiEnv* env, JNIEnv* jni, jthread, jclass type) {
                inStopsCallback(env, [&](auto& self) { self.breakpoints_.plantIn(jni, type); });
            },
        .SingleStep =
            [](jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID, jlocation) {
                inStopsCallback(env, [&](auto& self) { self.holds_.stepped(jni, thread); });
            },
        .FramePop =
            [](jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID, jboolean) {
                inStopsCallback(env, [&](auto& self) { self.holds_.framePopped(jni, thread); });
            },
        .Breakpoint =
            [](jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID method, jlocation location) {
                inStopsCallback(env, [&](auto& self) {
                    self.breakpoints_.reached(jni, thread, method, location);
                });
            },
    });
}

void StopsProbe::addBreakpoint(jvm::Jni jni, ClientId owner,
                               const wire::locals::Breakpoint& command) {
    constexpr std::size_t mostBreakpoints = 1000;
    holds_.admit(owner);
    UserBreakpoint made{owner, {}, std::make_shared<std::atomic<std::uint64_t>>()};
    command.UnPackTo(&made.wanted);
    const auto& wanted = made.wanted;
    if (wanted.class_name.empty() ||
        (wanted.method.empty() && (wanted.file.empty() || wanted.line <= 0))) {
        throw std::runtime_error("A breakpoint needs a class, and a method or a file and line.");
    }
    if (userBreakpoints_.size() >= mostBreakpoints) {
        throw std::runtime_error("A JVM can have 1,000 breakpoints. Remove some first.");
    }
    const std::string reason =
        wanted.method.empty()
            ? fmt::format("breakpoint at {}:{}", wanted.file, wanted.line)
            : fmt::format("breakpoint in {}.{}", wanted.class_name, wanted.method);
    const auto onHit = [this, owner, reason, only = wanted.thread,
                        passed = made.passed](jvm::Jni jni, jthread thread) {
        if ((only == 0 || Holds::idOf(jni, thread) == only) &&
            !holds_.stopHere(jni, thread, owner, reason)) {
            ++*passed;
        }
    };
    const Breakpoints::Id id =
        breakpoints_.add(jni, {wanted.class_name, wanted.method, wanted.file, wanted.line}, onHit);
    userBreakpoints_.emplace(id, std::move(made));
}

jthread StopsProbe::findThread(jvm::Jni jni, std::int64_t id) {
    jthread thread = holds_.stopped(jni, id);
    thread = thread != nullptr ? thread : census_.census(jni).findThread(id);
    if (thread == nullptr) {
        throw ThreadEnded();
    }
    return thread;
}

void StopsProbe::report(jvm::Jni jni, const Request& request) {
    tellCensus(jni);
    wire::locals::StopsT stops;
    stops.refusal = debugger_.refusal();
    for (const wire::locals::HoldT& hold : holds_.list()) {
        stops.holds.push_back(std::make_unique<wire::locals::HoldT>(hold));
    }
    for (const auto& [id, breakpoint] : userBreakpoints_) {
        if (breakpoint.owner == request.client()->id()) {
            auto& listed = *stops.breakpoints.emplace_back(
                std::make_unique<wire::locals::BreakpointT>(breakpoint.wanted));
            listed.id = id;
            listed.sites = breakpoints_.siteCount(id);
            listed.passed = *breakpoint.passed;
        }
    }
    request.reply(protocol::Message::pack(stops));
}

void StopsProbe::tellCensus(jvm::Jni jni) {
    for (const std::int64_t id : std::exchange(shownAsStopped_, {})) {
        census_.census(jni).setHeld(id, false);
    }
    for (const wire::locals::HoldT& hold : holds_.list()) {
        if (!hold.stepping) {
            census_.census(jni).setHeld(shownAsStopped_.emplace_back(hold.thread), true);
        }
    }
}

void StopsProbe::clientLeft(jvm::Jni /*jni*/, ClientId client) {
    holds_.dismiss(client);
    std::erase_if(userBreakpoints_, [&](const auto& each) {
        if (each.second.owner == client) {
            breakpoints_.remove(each.first);
        }
        return each.second.owner == client;
    });
}

} // namespace loomglass::agent
