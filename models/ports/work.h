#pragma once

#include <functional>
#include <stdexcept>
#include <stop_token>

namespace loomglass {

struct Cancelled : std::runtime_error {
    Cancelled() : std::runtime_error("Cancelled.") {}
};

/// Goes with every call that can take long. Such calls block, so the window makes them off the GUI
/// thread, and they fail by throwing an exception whose text is fit for users.
struct Work {
    std::stop_token stop;
    /// Takes the share that is done, from 0 to 1, on any thread. May be empty.
    std::function<void(double)> progress;

    /// Throws `Cancelled` if the caller has lost interest.
    void advance(double share) const {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        if (progress) {
            progress(share);
        }
    }
};

} // namespace loomglass
