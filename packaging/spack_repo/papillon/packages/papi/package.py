from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import (
    HeaderList,
    LibraryList,
    conflicts,
    depends_on,
    find_headers,
    find_libraries,
    license,
    variant,
    version,
)


class Papi(CMakePackage):
    """Papillon, an independent implementation of the PAPI performance-counter interface.

    It has PAPI's name, since that is what other recipes depend on.
    """

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    # The version of the interface, which is what other recipes constrain.
    version("7.2.0")

    variant("traced", default=False, description="The traced source, on x86-64")

    # Other recipes and sites' settings name these variants of PAPI's.
    for feature in ("infiniband", "nvml", "powercap", "rapl", "rdpmc", "rocm_smi", "sde", "shared"):
        variant(feature, default=True, description="Always built")
    for feature in ("cuda", "lmsensors", "rocm"):
        variant(feature, default=False, description="Not in Papillon")
        conflicts(f"+{feature}", msg=f"Papillon has no {feature} component")

    depends_on("c", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("xxhash", type="build")
    depends_on("elfutils@0.175:")
    depends_on("jansson@2.11:")
    depends_on("libpfm4")
    depends_on("pkgconfig", type="build", when="+traced")
    depends_on("valgrind~mpi~boost", when="+traced")

    # A search of the whole prefix would also find the simulated library and PAPI 2's header.
    @property
    def libs(self) -> LibraryList:
        return find_libraries("libpapi", root=self.prefix.lib, recursive=False)

    @property
    def headers(self) -> HeaderList:
        return find_headers("papi", root=self.prefix.include, recursive=False)

    def cmake_args(self) -> List[str]:
        return [
            self.define("PAPILLON_TESTS", False),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_Java", True),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_PkgConfig", self.spec.satisfies("~traced")),
        ]
