#include "agent/server/server.h"

#include "agent/protocol/control_generated.h"
#include "agent/server/log.h"
#include "agent/server/own_threads.h"

#include <poll.h>
#include <sys/socket.h>

#include <thread>

namespace loomglass::agent {

void Server::start() {
    std::thread([this] {
        enrolThread("Loomglass I/O");
        for (;;) {
            try {
                serveOnce();
            } catch (const std::exception& error) {
                // With no descriptor to spare, the same failure would come back at once.
                logWarning(error.what());
                std::this_thread::sleep_for(std::chrono::milliseconds(100));
            }
        }
    }).detach();
}

void Server::serveOnce() {
    const auto clients = clients_;
    std::vector<pollfd> watched;
    for (const auto& client : clients) {
        watched.push_back({client->channel().doorbell(), POLLIN});
        watched.push_back({client->channel().socket(), POLLIN});
    }
    watched.push_back({endpoint_.descriptor(), POLLIN});
    if (poll(watched.data(), watched.size(), -1) < 0) {
        return;
    }
    for (std::size_t i = 0; i < clients.size(); ++i) {
        try {
            if (watched[2 * i + 1].revents != 0) {
                dismiss(clients[i]);
            } else if (watched[2 * i].revents != 0) {
                receiveFrom(clients[i]);
            }
        } catch (const protocol::Malformed& error) {
            logWarning(error.what());
            dismiss(clients[i]);
        }
    }
    if (watched.back().revents != 0) {
        admit();
    }
}

void Server::admit() {
    constexpr std::size_t maxClients = 32;
    protocol::UniqueFd socket = endpoint_.accept();
    if (!socket || clients_.size() >= maxClients) {
        logWarning("Refused a client of another user, or one too many.");
        return;
    }
    try {
        auto client =
            std::make_shared<Client>(++lastClient_, protocol::Channel::offer(std::move(socket)));
        const std::scoped_lock lock(mutex_);
        clients_.push_back(std::move(client));
    } catch (const std::system_error& error) {
        logInfo(std::string("A client left before it was served: ") + error.what());
    }
}

void Server::receiveFrom(const std::shared_ptr<Client>& client) const {
    while (const auto message = client->channel().receive()) {
        const protocol::RequestId id = message->header().request;
        if (message->is<wire::Cancel>()) {
            client->close(id);
        } else {
            client->open(id);
            listener_.commandCame(Request(client, id), *message);
        }
    }
}

void Server::dismiss(const std::shared_ptr<Client>& client) {
    shutdown(client->channel().socket(), SHUT_RDWR);
    client->closeAll();
    listener_.clientLeft(client);
    const std::scoped_lock lock(mutex_);
    std::erase(clients_, client);
}

void Server::sayGoodbye() {
    endpoint_.withdraw();
    const std::scoped_lock lock(mutex_);
    for (const auto& client : clients_) {
        client->send(protocol::Message::pack(wire::GoodbyeT{}));
    }
}

} // namespace loomglass::agent
