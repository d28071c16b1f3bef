#include "agent/probes/waits/class_loads.h"

#include "agent/hotspot/stack_roots.h"
#include "agent/server/log.h"

namespace loomglass::agent {

std::vector<std::unique_ptr<wire::ClassLoadT>>
ClassLoads::of(std::span<const wire::Carrier> carriers, ThreadTable& threads, std::uint32_t tick) {
    constexpr std::uint32_t lastingTicks = 50;
    int pausesLeft = 4;
    std::vector<std::unique_ptr<wire::ClassLoadT>> loads;
    const auto before = std::exchange(names_, {});
    for (const wire::Carrier& carrier : carriers) {
        const std::pair wait(carrier.mounted(), threads[threads.find(carrier.mounted())].since);
        const auto known = before.find(wait);
        if (carrier.pin() == wire::PinReason::ClassLoading && tick - wait.second >= lastingTicks &&
            (known != before.end() || pausesLeft-- > 0)) {
            names_[wait] = known != before.end() ? known->second : tryToReadName(wait.first);
            loads.push_back(std::make_unique<wire::ClassLoadT>(
                wire::ClassLoadT{.thread = wait.first, .name = names_[wait]}));
        }
    }
    return loads;
}

std::string ClassLoads::tryToReadName(std::int64_t thread) {
    try {
        return readName(thread);
    } catch (const std::runtime_error& error) {
        logInfo(error.what());
        return {};
    }
}

std::string ClassLoads::readName(std::int64_t thread) {
    constexpr std::size_t mostRoots = 4096;
    const jvm::LocalFrame frame(jni_);
    jvmti_.add({.can_tag_objects = 1});
    // The innermost frames come first. An outer one may be loading another class.
    const std::vector<hotspot::StackRoot> roots =
        hotspot::stackRootsOf(jni_, jvmti_, thread, mostRoots);
    const auto loader = std::ranges::find_if(roots, [&](const hotspot::StackRoot& root) {
        const std::optional<jvm::Method> method = methods_.describe(root.at.method);
        return method && method->name == "loadClass";
    });
    for (const hotspot::StackRoot& root : std::span(loader, roots.end())) {
        if (root.at.depth == loader->at.depth && root.at.slot == 1 &&
            jni_->IsInstanceOf(root.object, jni_.coreClass("java/lang/String")) == JNI_TRUE) {
            return jni_.text(root.object);
        }
    }
    return {};
}

} // namespace loomglass::agent
