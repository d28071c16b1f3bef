#include "app/session/live_session.h"

namespace loomglass {

SessionPtr openLiveSession(LiveTarget /*target*/) {
    throw std::runtime_error("This build cannot read a live JVM.");
}

} // namespace loomglass
