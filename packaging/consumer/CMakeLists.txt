# A project that uses Papillon: an installed one or, given PAPILLON_URL, one that it fetches.
cmake_minimum_required(VERSION 3.21)
project(Consumer C)

if(PAPILLON_URL)
    include(FetchContent)
    FetchContent_Declare(papillon GIT_REPOSITORY ${PAPILLON_URL} GIT_TAG ${PAPILLON_COMMIT})
    FetchContent_MakeAvailable(papillon)
else()
    find_package(PAPI 7.2 REQUIRED)
endif()

add_executable(shared consumer.c)
target_link_libraries(shared PRIVATE PAPI::PAPI PAPI::SDE)

add_executable(static consumer.c)
target_link_libraries(static PRIVATE PAPI::PAPI_static PAPI::SDE_static)

add_executable(simulated consumer.c)
target_link_libraries(simulated PRIVATE PAPI::Simulated PAPI::SDE)
