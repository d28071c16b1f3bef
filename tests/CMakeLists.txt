find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

set(LOOMGLASS_JDK21 "$ENV{LOOMGLASS_JDK21}" CACHE PATH "Home of a JDK 21 for the tests")
set(LOOMGLASS_JDK25 "$ENV{LOOMGLASS_JDK25}" CACHE PATH "Home of a JDK 25 for the tests")
find_jar(TOMCAT_JAR tomcat10-embed-core)
find_jar(TOMCAT_ANNOTATIONS_JAR tomcat10-annotations-api)

# Tests spend their time waiting for JVMs, so quick compiles count for more than quick code.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE target_sources CONFIGURE_DEPENDS targets/*.java)
list(REMOVE_ITEM CMAKE_JAVA_COMPILE_FLAGS --release 21)
list(APPEND CMAKE_JAVA_COMPILE_FLAGS -source 21 -target 21 -Xlint:-options,-path
     --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
     --add-exports java.base/jdk.internal.misc=ALL-UNNAMED)
add_jar(test_targets ${target_sources} INCLUDE_JARS ${TOMCAT_JAR} OUTPUT_NAME targets
  MANIFEST targets/manifest.txt)

loomglass_library(test_support support)
target_link_libraries(test_support PUBLIC loomglass_app GTest::gmock rapidcheck)
target_compile_definitions(test_support PRIVATE
  BUILD_DIR="${PROJECT_BINARY_DIR}"
  TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  JDK21_HOME="${LOOMGLASS_JDK21}"
  JDK25_HOME="${LOOMGLASS_JDK25}"
  TOMCAT_CLASSPATH="${TOMCAT_JAR}:${TOMCAT_ANNOTATIONS_JAR}")
add_dependencies(test_support test_targets)
# The linker keeps the first copy of a template, so a slow one from here would spoil the benchmarks.
target_compile_options(test_support PRIVATE -O2)

# One program from the `.cpp` files of a directory, named after it; its cases are CTest's.
include(GoogleTest)
function(loomglass_tests name directory)
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_support ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 180 ENVIRONMENT RC_PARAMS=seed=20270102)
endfunction()

# A directory with needs of its own has its own CMakeLists.txt.
file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM cases REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES cases)
list(FILTER cases EXCLUDE REGEX "^(ui|bench|fuzz)")
foreach(directory ${cases})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${directory}/CMakeLists.txt)
    add_subdirectory(${directory})
  else()
    string(REPLACE / _ name test_${directory})
    loomglass_tests(${name} ${directory} GTest::gtest_main)
  endif()
endforeach()
add_subdirectory(ui)
add_subdirectory(bench)
add_subdirectory(fuzz)
