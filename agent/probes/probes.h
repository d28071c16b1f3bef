#pragma once

namespace loomglass::agent {

struct Context;

void addProbes(Context& context);

} // namespace loomglass::agent
