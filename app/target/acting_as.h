#pragma once

#include <sys/types.h>

#include <vector>

namespace loomglass {

/// While it lives, a thread of root has only the rights of the given user, so nothing that this
/// user plants can turn root's rights on the system. It does nothing unless we are root.
class ActingAs {
public:
    ActingAs(uid_t uid, gid_t gid);
    ActingAs(const ActingAs&) = delete;
    ActingAs& operator=(const ActingAs&) = delete;
    ~ActingAs() { restore(); }

private:
    void restore();

    bool switched_;
    gid_t ownGid_;
    std::vector<gid_t> ownGroups_;
};

} // namespace loomglass
