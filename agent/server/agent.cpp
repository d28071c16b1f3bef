#include "agent/server/agent.h"

#include "agent/probes/probes.h"
#include "agent/server/log.h"

namespace loomglass::agent {
namespace {

struct JdkTooOld : std::runtime_error {
    JdkTooOld() : std::runtime_error("Loomglass needs JDK 21 or later.") {}
};

/// Callbacks return into the JVM, which no exception may reach.
template <class Step>
void logFailure(Step step) noexcept {
    try {
        step();
    } catch (const std::exception& error) {
        logWarning(error.what());
    }
}

} // namespace

protocol::LoadResult Agent::load(JavaVM* vm, const char* options, bool attached,
                                 std::string& problem) noexcept {
    using Result = protocol::LoadResult;
    // The JVM loads agents one at a time.
    static Agent* running = nullptr;
    const auto failed = [&](Result result, const std::exception& error) {
        logWarning(problem = error.what());
        return result;
    };
    try {
        Options parsed = Options::parse(options != nullptr ? options : "");
        parsed.full = parsed.full && !attached;
        if (running == nullptr) {
            if (hotspot::VmStructs(vm).staticValue<int>("Abstract_VM_Version::_vm_major_version") <
                21) {
                throw JdkTooOld();
            }
            const std::string directory = privateDirectory();
            if (Endpoint::isServed(directory)) {
                return Result::Ok;
            }
            openLog(directory + "/" + protocol::agentLogName(getpid()));
            running = new Agent(vm, parsed, attached, directory);
        }
        running->applyOptions(parsed);
        return Result::Ok;
    } catch (const std::invalid_argument& error) {
        return failed(Result::BadOptions, error);
    } catch (const JdkTooOld& error) {
        return failed(Result::JdkTooOld, error);
    } catch (const hotspot::Unsupported& error) {
        return failed(Result::NotHotSpot, error);
    } catch (const NoPrivateDirectory& error) {
        return failed(Result::NoPrivateDirectory, error);
    } catch (const std::exception& error) {
        return failed(Result::Failed, error);
    }
}

Agent::Agent(JavaVM* vm, Options options, bool attached, const std::string& directory)
    : context_(vm, std::move(options), attached),
      server_(directory, {.commandCame =
                              [this](const Request& request, const protocol::Message& message) {
                                  context_.worker.post([this, request, message](jvm::Jni jni) {
                                      context_.commands.dispatch(jni, request, message);
                                  });
                              },
                          .clientLeft = [this](const auto& client) { clientLeft(client); }}) {
    addProbes(context_);

    const jvm::Jvmti lifeCycle = context_.jvmti;
    lifeCycle.setOwner(this);
    lifeCycle.setCallbacks({
        .VMInit =
            [](jvmtiEnv* env, JNIEnv*, jthread) {
                logFailure([&] { jvm::Jvmti(env).owner<Agent>().startAtLaunch(); });
            },
        .VMDeath = [](jvmtiEnv* env,
                      JNIEnv*) { logFailure([&] { jvm::Jvmti(env).owner<Agent>().shutDown(); }); },
    });
    // No exception may leave from here on: threads and callbacks would outlive this object.
    logFailure([&] {
        lifeCycle.notify(JVMTI_EVENT_VM_DEATH, true);
        attached ? start() : lifeCycle.notify(JVMTI_EVENT_VM_INIT, true);
    });
}

void Agent::start() {
    context_.worker.start(context_.vm);
    server_.start();
    logInfo("Ready.");
}

void Agent::startAtLaunch() {
    start();
    for (const auto& probe : context_.probes) {
        probe->jvmStarts();
    }
}

void Agent::applyOptions(const Options& options) {
    for (const auto& probe : context_.probes) {
        probe->loadedWith(options);
    }
}

void Agent::clientLeft(const std::shared_ptr<Client>& client) {
    context_.stream.remove(*client);
    context_.worker.post([this, client](jvm::Jni jni) {
        // A command that was under way may have added it again.
        context_.stream.remove(*client);
        for (const auto& probe : context_.probes) {
            logFailure([&] { probe->clientLeft(jni, client->id()); });
        }
    });
}

void Agent::shutDown() {
    for (const auto& probe : context_.probes) {
        logFailure([&] { probe->jvmBeginsToEnd(); });
    }
    // An exit waits 300 ms for threads that are in native code, so the worker blocks in the JVM.
    const jvm::Jvmti jvmti = context_.jvmti;
    jrawMonitorID never = nullptr;
    jvmti->CreateRawMonitor("Loomglass end", &never);
    context_.worker.stop([jvmti, never](jvm::Jni) {
        jvmti->RawMonitorEnter(never);
        jvmti->RawMonitorWait(never, 0);
    });
    for (const auto& probe : context_.probes) {
        logFailure([&] { probe->jvmEnds(); });
    }
    server_.sayGoodbye();
    removeQuietLog();
}

} // namespace loomglass::agent
