add_subdirectory(orbit)
