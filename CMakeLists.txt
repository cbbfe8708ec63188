cmake_minimum_required(VERSION 3.25)
project(rbar VERSION 0.1.0 LANGUAGES CXX)

option(RBAR_TESTS "Build the tests" OFF)
option(RBAR_MPI "Let studies run under MPI, if it is found" ON)
option(RBAR_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${RBAR_WERROR}>:-Werror>)

find_package(FLINT REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

include(Catalogue)
rbar_embed_catalogue("${PROJECT_BINARY_DIR}/generated/catalogue.inc")

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(rbar STATIC ${library_sources})
add_library(rbar::rbar ALIAS rbar)
target_compile_features(rbar PUBLIC cxx_std_20)
target_include_directories(rbar PUBLIC include PRIVATE src "${PROJECT_BINARY_DIR}/generated")
target_include_directories(rbar SYSTEM PRIVATE "${RANDOM123_INCLUDE_DIR}")
target_link_libraries(rbar PRIVATE Boost::headers Eigen3::Eigen FastFloat::fast_float FLINT::FLINT fmt::fmt hwy::hwy
                                   nlohmann_json::nlohmann_json TBB::tbb Threads::Threads tomlplusplus::tomlplusplus
                                   ZLIB::ZLIB)

if(RBAR_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(RBAR_MPI AND MPI_FOUND)
  set_source_files_properties(src/study/cluster.cpp PROPERTIES COMPILE_DEFINITIONS RBAR_HAS_MPI)
  target_link_libraries(rbar PRIVATE MPI::MPI_CXX)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(rbar-cli ${cli_sources})
set_target_properties(rbar-cli PROPERTIES OUTPUT_NAME rbar)
target_compile_definitions(rbar-cli PRIVATE RBAR_VERSION="${PROJECT_VERSION}")
target_link_libraries(rbar-cli PRIVATE rbar CLI11::CLI11 fmt::fmt)

add_executable(bench-kernels EXCLUDE_FROM_ALL bench/kernels.cpp)
target_include_directories(bench-kernels PRIVATE . src)
target_link_libraries(bench-kernels PRIVATE rbar Eigen3::Eigen fmt::fmt hwy::hwy)

add_subdirectory(verify/checker)
add_subdirectory(fuzz EXCLUDE_FROM_ALL)

if(RBAR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
