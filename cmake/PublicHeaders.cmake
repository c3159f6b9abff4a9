# Script: copies the templates in ROOT to OUTPUT/aether/templates, and those named aether_*.h to OUTPUT
# itself. Their includes are qualified on the way, so that no name like lanes.h can meet a user's own.
file(REMOVE_RECURSE "${OUTPUT}")
file(GLOB_RECURSE names RELATIVE "${ROOT}" "${ROOT}/*.h")
foreach(name IN LISTS names)
  file(READ "${ROOT}/${name}" text)
  string(REGEX REPLACE "(#include|#define AETH_OFFERED) \"([^\"]+)\"" "\\1 <aether/templates/\\2>" text "${text}")
  if(NOT name MATCHES "^aether_")
    string(PREPEND name aether/templates/)
  endif()
  file(WRITE "${OUTPUT}/${name}" "${text}")
endforeach()
