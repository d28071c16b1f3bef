#pragma once

#include <string_view>

namespace loomglass {

inline constexpr std::string_view htmlStyle = R"(
:root { color-scheme: light dark; --page: #fff; --text: #1c2330; --quiet: #5b6575;
  --panel: #f3f5f8; --own: #f6c98a; --jdk: #d5dbe4; }
@media (prefers-color-scheme: dark) { :root { --page: #171a20; --text: #e4e8ee; --quiet: #9aa4b2;
  --panel: #21252d; --own: #7d5520; --jdk: #39414e; } }
body { max-width: 1100px; margin: 32px auto; padding: 0 24px; font: 15px/1.5 system-ui, sans-serif;
  background: var(--page); color: var(--text); overflow-wrap: anywhere; }
h1 { font-size: 24px; margin: 0; }
h2 { font-size: 18px; margin: 32px 0 8px; }
h3 { font-size: 16px; margin: 0; }
p { margin: 8px 0; }
code, pre, .flame { font: 12.5px/20px ui-monospace, monospace; }
pre { margin: 0 0 12px; padding: 8px 12px; background: var(--panel); overflow-x: auto; }
summary { cursor: pointer; padding: 2px 0; }
.quiet { color: var(--quiet); }
.tiles { display: flex; flex-wrap: wrap; gap: 8px; }
.tiles div { padding: 8px 16px; border-radius: 6px; background: var(--panel); }
.tiles b { margin-right: 8px; font-size: 18px; }
section { margin: 12px 0; padding: 12px 16px; border-left: 4px solid #0072b2; border-radius: 4px;
  background: var(--panel); }
.warning { border-color: #e69f00; }
.critical { border-color: #d55e00; }
.count { display: inline-block; width: 80px; margin-right: 16px; text-align: right; }
.state { display: inline-block; width: 80px; }
.flame { position: relative; }
.flame div { position: absolute; height: 19px; overflow: hidden; text-indent: 4px;
  white-space: nowrap; text-overflow: ellipsis; box-shadow: inset -1px 0 var(--page); }
.own { background: var(--own); }
.jdk { background: var(--jdk); }
)";

} // namespace loomglass
