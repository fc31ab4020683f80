add_library(warpglass_options INTERFACE)
target_include_directories(warpglass_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(warpglass_options INTERFACE fmt::fmt Threads::Threads)
# Designated initialisers leave out members that have defaults, on purpose.
target_compile_options(warpglass_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
  $<$<BOOL:${WARPGLASS_WERROR}>:-Werror>)
if(WARPGLASS_SANITIZE)
  target_compile_options(warpglass_options INTERFACE
    -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  target_compile_definitions(warpglass_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(warpglass_options INTERFACE -fsanitize=address,undefined)
endif()

# One static library for one folder: every .cpp in it but main.cpp. The rest are what it may use.
function(warpglass_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC warpglass_options ${ARGN})
endfunction()
