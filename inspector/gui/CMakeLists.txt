add_subdirectory(views)
