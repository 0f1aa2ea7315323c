#!/bin/sh
# Compiles sqlite3 for the Linux installers against glibc 2.28, with the C++ library linked in, so
# that it loads on RHEL 8 and every later system. The argument is a conda environment, made with:
#   conda create --prefix DIR --channel conda-forge gxx_linux-64 sysroot_linux-64=2.28
set -eu
tools=$(cd "$1" && pwd)/bin/x86_64-conda-linux-gnu
cd "$(dirname "$0")/../../node_modules/sqlite3"
CC=$tools-gcc CXX=$tools-g++ AR=$tools-ar LDFLAGS='-static-libstdc++ -static-libgcc' \
  npx --no-install node-gyp rebuild --jobs max
