find_package(CLI11 REQUIRED)
find_package(LibArchive REQUIRED)

loomglass_library(loomglass_app target sources session reports)
target_link_libraries(loomglass_app
  PUBLIC loomglass_protocol loomglass_findings
  PRIVATE LibArchive::LibArchive Qt6::Core)

add_subdirectory(cli)
add_subdirectory(desktop)
