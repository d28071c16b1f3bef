file(GLOB demo_sources CONFIGURE_DEPENDS demo/shop/*.java)
# The sources go into the jar too, so that the window can show them.
add_jar(loomglass_demo
  SOURCES ${demo_sources}
  RESOURCES NAMESPACE shop ${demo_sources}
  ENTRY_POINT shop.ShopService
  OUTPUT_NAME shop-service
  OUTPUT_DIR ${LOOMGLASS_LIB_DIR})

# It names the programs, so it waits until they are all defined.
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL include resources/packaging.cmake)
