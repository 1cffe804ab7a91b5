# What `cmake --install` copies.
include(GNUInstallDirs)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cvparity TYPE INCLUDE COMPONENT headers)
