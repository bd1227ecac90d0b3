# Runs as Posewire is installed. The manual's links are written for the source tree: this points each
# at where its file is installed, and turns one to a file that is not installed into plain text.
# `doc_dir`, `data_dir` and `include_dir` are the destinations of the installation.

foreach(dir doc_dir data_dir include_dir)
  cmake_path(ABSOLUTE_PATH ${dir} BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
endforeach()

# `root` is the pattern of what leads from the page to the root of the source tree.
function(relink page root)
  cmake_path(GET page PARENT_PATH folder)
  cmake_path(RELATIVE_PATH data_dir BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE to_data)
  cmake_path(RELATIVE_PATH include_dir BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE to_include)
  cmake_path(RELATIVE_PATH doc_dir BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE to_doc)
  file(READ "$ENV{DESTDIR}${page}" text)

  set(absent "\\(${root}((client|cmake|common|core|deploy|engine|server|tests|tools|wire)/[^)]*|[^)/]*\\.yml)\\)")
  string(REGEX REPLACE "\\[(`[^]`]*/[^]`]*`)\\]${absent}" "\\1 in the source tree" text "${text}")
  string(REGEX REPLACE "\\[([^][]*)\\]${absent}" "\\1 (`\\2` in the source tree)" text "${text}")
  string(REGEX REPLACE "\\]\\(${root}(examples|proto)" "](${to_data}/\\1" text "${text}")
  string(REGEX REPLACE "\\]\\(${root}include" "](${to_include}" text "${text}")
  string(REGEX REPLACE "\\]\\(${root}docs" "](${to_doc}/docs" text "${text}")
  file(WRITE "$ENV{DESTDIR}${page}" "${text}")
endfunction()

relink("${doc_dir}/README.md" "")
relink("${data_dir}/examples/README.md" "\\.\\./")
file(GLOB pages RELATIVE "${CMAKE_CURRENT_LIST_DIR}/.." "${CMAKE_CURRENT_LIST_DIR}/../docs/*.md")
foreach(page IN LISTS pages)
  relink("${doc_dir}/${page}" "\\.\\./")
endforeach()
