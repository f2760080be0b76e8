# Cross-builds for 64-bit ARM Linux on Debian 12, with the libraries that scripts/package has unpacked.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# The manual page and the completions come from the program itself.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)

cmake_path(SET libraries NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../build/arm64-libraries/usr")
set(CMAKE_PREFIX_PATH "${libraries}")
set(CMAKE_CXX_FLAGS_INIT "-isystem ${libraries}/include -isystem ${libraries}/include/aarch64-linux-gnu")
# Of Boost we use only headers, which are the same everywhere.
file(GLOB Boost_DIR /usr/lib/*-linux-gnu/cmake/Boost-1.81*)
