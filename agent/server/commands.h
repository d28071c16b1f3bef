#pragma once

#include "agent/jvm/jni.h"
#include "agent/server/client.h"

#include <functional>
#include <unordered_map>

namespace loomglass::agent {

/// Who answers which command. Handlers run on the worker. If one throws, the text goes to the
/// client as the reason.
class Commands {
public:
    /// `handler(Jni, const Request&, const Command&)`; the request is done when it returns.
    template <class Command, class Handler>
    void on(Handler handler) {
        onOpenEnded<Command>(
            [handler](jvm::Jni jni, const Request& request, const Command& command) {
                handler(jni, request, command);
                request.done();
            });
    }

    /// The same for a handler that keeps the request and ends it later.
    template <class Command, class Handler>
    void onOpenEnded(Handler handler) {
        handlers_[protocol::typeOf<Command>()] = [handler](jvm::Jni jni, const Request& request,
                                                           const protocol::Message& message) {
            handler(jni, request, message.as<Command>());
        };
    }

    void dispatch(jvm::Jni jni, const Request& request, const protocol::Message& message) const {
        const auto handler = handlers_.find(message.header().type);
        try {
            if (handler == handlers_.end()) {
                request.fail("The agent in this JVM is from an older Loomglass and cannot do this. "
                             "Restart the JVM to load the new one.");
            } else if (!request.cancelled()) {
                handler->second(jni, request, message);
            }
        } catch (const std::exception& error) {
            request.fail(error.what());
        }
    }

private:
    std::unordered_map<std::uint32_t,
                       std::function<void(jvm::Jni, const Request&, const protocol::Message&)>>
        handlers_;
};

} // namespace loomglass::agent
