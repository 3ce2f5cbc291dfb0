# Each NAME.c is the libFuzzer target fuzz_NAME. They need Clang and the flags that ./run sets.
file(GLOB fuzzers CONFIGURE_DEPENDS *.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE lab_lab -fsanitize=fuzzer)
endforeach()
