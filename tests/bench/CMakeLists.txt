# The peer benchmark. tests/bench/run installs the peers and turns this on.
option(LAB_BENCH "Build the benchmark against Boost, Abseil, khash and Golly" OFF)

# Compiled always, so that the linter knows their flags; linked only on request.
add_library(bench_driver OBJECT main.c peer_subjects.c golly.c headers/contender.c
                                headers/course.c headers/events.c)
target_link_libraries(bench_driver PUBLIC lab_lab)
target_compile_definitions(bench_driver PRIVATE LAB_BINARY="$<TARGET_FILE:lab>"
  LAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LAB_BUILD_DIR="${PROJECT_BINARY_DIR}")

if(LAB_BENCH)
  enable_language(CXX)
  find_package(absl REQUIRED)
  add_executable(bench peers.cc)
  add_dependencies(bench lab)
  set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_compile_features(bench PRIVATE cxx_std_17)
  target_compile_options(bench PRIVATE -O3 -march=native -DNDEBUG)
  target_link_libraries(bench PRIVATE bench_driver absl::flat_hash_map absl::flat_hash_set)
endif()
