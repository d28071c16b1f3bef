#include "agent/probes/waits/sockets.h"

#include "agent/probes/census/concurrent_map.h"

#include <netdb.h>
#include <sys/socket.h>

namespace loomglass::agent {
namespace {

/// The peer's address, or for a socket that has none its own; empty for other descriptors.
std::string addressOf(int descriptor) {
    sockaddr_storage storage{};
    auto* address = reinterpret_cast<sockaddr*>(&storage);
    socklen_t size = sizeof storage;
    const bool connected = getpeername(descriptor, address, &size) == 0;
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{};
    if ((!connected && getsockname(descriptor, address, &size) != 0) ||
        storage.ss_family == AF_UNIX ||
        getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
        return {};
    }
    std::string name = host.data();
    if (constexpr std::string_view mapped = "::ffff:"; name.starts_with(mapped)) {
        name.erase(0, mapped.size());
    }
    name = name.find(':') == std::string::npos ? name : "[" + name + "]";
    return (connected ? "" : "local ") + name + ":" + port.data();
}

} // namespace

void Sockets::findPollers() {
    const jvm::Jni jni = java_.jni;
    jclass poller = jni.initializedClass("sun.nio.ch.Poller");
    searched_ = poller != nullptr;
    if (poller == nullptr) {
        return;
    }
    intValue_ = java_.unsafe.field(jni.coreClass("java/lang/Integer"), "value", "I");
    const char* arrayType = "[Lsun/nio/ch/Poller;";
    jfieldID groupField = jni->GetStaticFieldID(poller, "POLLERS", "Lsun/nio/ch/Poller$Pollers;");
    jni->ExceptionClear();
    jobject group = groupField == nullptr ? nullptr : jni->GetStaticObjectField(poller, groupField);
    for (const auto& [member, constant] :
         {std::pair("readPollers", "READ_POLLERS"), std::pair("writePollers", "WRITE_POLLERS")}) {
        jobject pollers = group != nullptr ? jni.objectField(group, member, arrayType)
                                           : jni.staticField(poller, constant, arrayType);
        for (jsize i = 0; i < java_.heap.length(pollers); ++i) {
            const jvm::LocalFrame frame(jni);
            maps_.emplace_back(
                jni, jni.objectField(java_.heap.element(pollers, i), "map", "Ljava/util/Map;"));
        }
    }
}

void Sockets::beginCensus() {
    waiters_.clear();
    if (!searched_) {
        try {
            findPollers();
        } catch (const jvm::Error&) {
            // A JDK with other pollers still gets its census, with sockets unknown.
            maps_.clear();
        }
    }
    for (std::uint32_t poller = 0; poller < maps_.size(); ++poller) {
        const jvm::LocalFrame frame(java_.jni);
        forEachNode(java_.jni, java_.heap, java_.map, maps_[poller].get(), [&](jobject node) {
            waiters_[java_.idOf(java_.heap.object(node, java_.map.value))] = {
                java_.heap.int32(java_.heap.object(node, java_.map.key), intValue_), poller};
        });
    }
}

Slot Sockets::meet(std::int64_t thread) {
    const jvm::LocalFrame frame(java_.jni);
    const Registration registration = waiters_.at(thread);
    const std::string address = addressOf(registration.descriptor);
    // Had the thread moved on, the descriptor might be another socket's by now.
    jobject node = findNode(
        java_.heap, java_.map, maps_[registration.poller].get(), registration.descriptor,
        [&](jobject key) { return java_.heap.int32(key, intValue_) == registration.descriptor; });
    if (address.empty() || node == nullptr ||
        java_.idOf(java_.heap.object(node, java_.map.value)) != thread) {
        return 0;
    }
    const Slot slot =
        resources_.ofIdentity(wire::ResourceKind::Socket, std::hash<std::string>()(address),
                              symbols_.text("socket"), symbols_.text(address));
    resources_.entries().meet(slot);
    return slot;
}

} // namespace loomglass::agent
