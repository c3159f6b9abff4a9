# The libraries as users see them: Aether::templates, and the versions and symbols of shared builds.
set(templates "${PROJECT_SOURCE_DIR}/templates")
set(public_headers "${PROJECT_BINARY_DIR}/public_headers")
set(script "${CMAKE_CURRENT_LIST_DIR}/PublicHeaders.cmake")

file(GLOB_RECURSE originals CONFIGURE_DEPENDS "${templates}/*.h")
file(GLOB entries RELATIVE "${templates}" "${templates}/aether_*.h")
list(TRANSFORM entries PREPEND "${public_headers}/")
# Every user includes an entry, so these stand for all the copies.
add_custom_command(OUTPUT ${entries}
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${templates}" "-DOUTPUT=${public_headers}" -P "${script}"
  DEPENDS ${originals} "${script}" COMMENT "Copying Aether's templates" VERBATIM)

add_library(aether_templates INTERFACE ${entries})
add_library(Aether::templates ALIAS aether_templates)
set_target_properties(aether_templates PROPERTIES EXPORT_NAME templates)
target_include_directories(aether_templates INTERFACE "$<BUILD_INTERFACE:${public_headers}>")
target_link_libraries(aether_templates INTERFACE Aether::runtime m)

foreach(library IN ITEMS aether aether_mpi)
  if(TARGET ${library} AND BUILD_SHARED_LIBS)
    set_target_properties(${library} PROPERTIES
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    set_property(TARGET ${library} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
    # CUDA's runtime is linked in, and must not meet the program's own copy.
    target_link_options(${library} PRIVATE "LINKER:--exclude-libs,ALL")
  endif()
endforeach()
