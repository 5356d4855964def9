# What CPack makes: a tarball that works wherever it is unpacked, and a .deb for /usr.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME papillon)
set(CPACK_PACKAGE_VENDOR Papillon)
set(CPACK_PACKAGE_CONTACT "The Papillon project")
set(CPACK_PACKAGE_DESCRIPTION
    "Libraries, headers and utilities that stand in for PAPI 7.2, with
simulated Linux, POWER9 and Blue Gene/Q nodes for testing measurement code.")
set(CPACK_PACKAGE_FILE_NAME papillon-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# libpapi opens libpfm4 when an event needs it; a static program has to be linked with it.
# The command opens libdw for a profile, and libstdc++ for one of C++.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libpfm4, libdw1, libstdc++6")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libpfm4-dev, valgrind")
# These hold files of the same names, or libraries that the loader would find first.
set(CPACK_DEBIAN_PACKAGE_CONFLICTS "libpapi-dev, papi-tools, libpapi${PAPI_ABI_VERSION}, libsde1")
set(CPACK_DEBIAN_PACKAGE_REPLACES ${CPACK_DEBIAN_PACKAGE_CONFLICTS})
set(CPACK_DEBIAN_PACKAGE_PROVIDES ${CPACK_DEBIAN_PACKAGE_CONFLICTS})

include(CPack)
