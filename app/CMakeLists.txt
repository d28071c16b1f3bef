find_package(CLI11 REQUIRED)
find_package(LibArchive REQUIRED)

loomglass_library(loomglass_app target sources session reports)
target_link_libraries(loomglass_app
  PUBLIC loomglass_protocol loomglass_findings
  PRIVATE LibArchive::LibArchive Qt6::Core)

foreach(main cli desktop)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${main}/CMakeLists.txt)
    add_subdirectory(${main})
  endif()
endforeach()
