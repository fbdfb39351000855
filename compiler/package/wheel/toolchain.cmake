# Cross-compiles with the programs that `make` leaves in the folder HUNCH_WHEEL_PREFIX, and finds libraries only there.
set(prefix $ENV{HUNCH_WHEEL_PREFIX})
set(CMAKE_SYSTEM_NAME $ENV{HUNCH_WHEEL_SYSTEM})
set(CMAKE_SYSTEM_PROCESSOR $ENV{HUNCH_WHEEL_PROCESSOR})
set(CMAKE_C_COMPILER ${prefix}/bin/cc)
set(CMAKE_CXX_COMPILER ${prefix}/bin/c++)
set(CMAKE_RC_COMPILER ${prefix}/bin/windres)
set(CMAKE_AR ${prefix}/bin/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${prefix}/bin/ranlib CACHE FILEPATH "")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

set(CMAKE_FIND_ROOT_PATH ${prefix} ${prefix}/../../headers)
set(CMAKE_SYSTEM_PREFIX_PATH /)
foreach(kind IN ITEMS INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL "Darwin")
  # CMake insists on one, though no library is renamed.
  set(CMAKE_INSTALL_NAME_TOOL true CACHE FILEPATH "")
  # Zig passes over -bundle. Python loads a dynamic library just as well.
  set(CMAKE_MODULE_LINKER_FLAGS -shared CACHE STRING "" FORCE)
endif()
