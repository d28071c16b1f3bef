#include "app/target/acting_as.h"

#include "agent/protocol/unique_fd.h"

#include <sys/syscall.h>

// These are raw system calls because libc's would change every thread of the process. The real and
// saved ids stay root's, so the user cannot signal or trace us meanwhile.

namespace loomglass {

ActingAs::ActingAs(uid_t uid, gid_t gid)
    : switched_(::geteuid() == 0 && uid != 0), ownGid_(::getegid()) {
    if (!switched_) {
        return;
    }
    ownGroups_.resize(::getgroups(0, nullptr));
    protocol::checked(::getgroups(static_cast<int>(ownGroups_.size()), ownGroups_.data()),
                      "getgroups");
    if (::syscall(SYS_setgroups, 0, nullptr) < 0 || ::syscall(SYS_setresgid, -1, gid, -1) < 0 ||
        ::syscall(SYS_setresuid, -1, uid, -1) < 0) {
        const int error = errno;
        restore();
        throw std::system_error(error, std::generic_category(),
                                "Cannot act as user " + std::to_string(uid));
    }
}

void ActingAs::restore() {
    if (switched_) {
        ::syscall(SYS_setresuid, -1, 0, -1);
        ::syscall(SYS_setresgid, -1, ownGid_, -1);
        ::syscall(SYS_setgroups, ownGroups_.size(), ownGroups_.data());
    }
}

} // namespace loomglass
