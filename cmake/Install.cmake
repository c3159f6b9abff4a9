# Aether::templates, the headers for hand-written kernels; and what `cmake --install` installs.
set(templates "${PROJECT_SOURCE_DIR}/templates")
set(public "${PROJECT_BINARY_DIR}/public_headers")
set(script "${CMAKE_CURRENT_LIST_DIR}/PublicHeaders.cmake")

file(GLOB_RECURSE originals CONFIGURE_DEPENDS "${templates}/*.h")
file(GLOB entries RELATIVE "${templates}" "${templates}/aether_*.h")
list(TRANSFORM entries PREPEND "${public}/")
# Every user includes an entry, so these stand for all the copies.
add_custom_command(OUTPUT ${entries}
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${templates}" "-DOUTPUT=${public}" -P "${script}"
  DEPENDS ${originals} "${script}" COMMENT "Copying Aether's templates" VERBATIM)

add_library(aether_templates INTERFACE ${entries})
add_library(Aether::templates ALIAS aether_templates)
target_include_directories(aether_templates INTERFACE "$<BUILD_INTERFACE:${public}>")
target_link_libraries(aether_templates INTERFACE Aether::runtime m)

if(AETHER_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS aethc aether)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/runtime/include/" "${public}/" TYPE INCLUDE)
endif()
