add_subdirectory(orbit)
add_subdirectory(lennard_jones)
