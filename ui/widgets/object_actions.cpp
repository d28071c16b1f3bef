#include "ui/widgets/object_actions.h"

namespace loomglass {

std::vector<ObjectAction> objectActions() {
    return {};
}

} // namespace loomglass
