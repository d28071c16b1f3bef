loomglass_library(loomglass_ui theme widgets charts pages inspector start window)
target_link_libraries(loomglass_ui PUBLIC loomglass_items Qt6::Widgets)
set_target_properties(loomglass_ui PROPERTIES AUTOMOC ON)
# The work that grows with the threads is in models, so widgets gain nothing from slower compiles.
target_compile_options(loomglass_ui PRIVATE -O1)

# A style sheet takes its arrows from files only.
set(icons ${PROJECT_SOURCE_DIR}/resources/icons)
qt_add_resources(loomglass_ui arrows PREFIX /
  BASE ${icons} FILES ${icons}/chevron-up.png ${icons}/chevron-down.png)
