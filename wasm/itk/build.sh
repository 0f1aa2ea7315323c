#!/bin/bash
# Builds the ITK pipelines into ./built, on Debian or Ubuntu with micromamba and npm on the PATH.
# Only someone who edits the pipelines needs this: the built modules are committed.
#
#   wasm/itk/build.sh [WORK_FOLDER]
#
# Tools and ITK's libraries stay in WORK_FOLDER, so a second run takes a minute or two.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=${1:-${TMPDIR:-/tmp}/gyrus-itk}
jobs=${JOBS:-$(nproc)}
mkdir -p "$work"
cd "$work"
# CMake runs its checks as CommonJS scripts, whatever package this folder lies in.
echo '{ "type": "commonjs" }' >package.json

[ -d tools ] || micromamba create -y -q -p "$work/tools" -c conda-forge emscripten=4.0.9 ninja cmake zstd

# conda-forge's binaryen is too old for this emscripten at -O3.
if [ ! -d binaryen ]; then
  npm install --silent --prefix "$work/binaryen" binaryen@123
  ln -s node_modules/binaryen/bin binaryen/bin
fi

# A private package list, so that the system's own is left alone.
if [ ! -d source ]; then
  mkdir -p apt/lists/partial apt/none source.partial
  echo 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian trixie main' >apt/sources.list
  apt=(apt-get -q -o "Dir::Etc::SourceList=$work/apt/sources.list" -o "Dir::Etc::SourceParts=$work/apt/none"
    -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt")
  "${apt[@]}" update
  (cd apt && "${apt[@]}" source --download-only insighttoolkit5)
  tar -xf apt/insighttoolkit5_5.4.*.orig.tar.* -C source.partial --strip-components 1
  mv source.partial source
fi

export PATH="$work/tools/bin:$PATH" EM_BINARYEN_ROOT="$work/binaryen"
flags='-msimd128 -fwasm-exceptions'
# LLVM neither unrolls nor simplifies a loop that has to clean up after an exception, so exceptions go
# straight to JavaScript. The other flags let the linker see every subclass, and so inline virtual calls.
release='-O3 -DNDEBUG -fignore-exceptions -flto -fwhole-program-vtables -fvisibility=hidden'
configure=(emcmake cmake -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 "-DCMAKE_CXX_FLAGS_RELEASE=$release"
  "-DCMAKE_C_FLAGS=$flags" "-DCMAKE_CXX_FLAGS=$flags -ffile-prefix-map=$work=. -ffile-prefix-map=$here=.")

[ -f itk/build.ninja ] || "${configure[@]}" -S source -B itk \
  -DBUILD_TESTING=OFF -DBUILD_EXAMPLES=OFF -DBUILD_SHARED_LIBS=OFF \
  -DITK_BUILD_DEFAULT_MODULES=OFF -DITKGroup_Core=OFF -DModule_ITKBiasCorrection=ON -DModule_ITKRegistrationMethodsv4=ON \
  -DITK_LEGACY_REMOVE=ON -DITK_DYNAMIC_LOADING=OFF -DITK_FORBID_DOWNLOADS=ON -DITK_TEMPLATE_VISIBILITY_DEFAULT=OFF \
  -DITK_C_OPTIMIZATION_FLAGS= -DITK_CXX_OPTIMIZATION_FLAGS= -DNO_FLOAT_EXCEPTIONS=ON
cmake --build itk --parallel "$jobs" --target ITKCommon

"${configure[@]}" -S "$here" -B pipelines "-DITK_DIR=$work/itk"
cmake --build pipelines --parallel "$jobs"

cd "$here"
mkdir -p built
for name in n4 register deform; do
  cp "$work/pipelines/$name.js" built/
  zstd -qf -19 "$work/pipelines/$name.wasm" -c >"built/$name.wasm.zst"
done
# A test compares these sums, so the modules cannot drift from their source unnoticed.
sha256sum build.sh CMakeLists.txt ./*.cxx ./*.h ./*.js built/*.js built/*.zst >built/SHA256SUMS
