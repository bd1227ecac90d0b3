# shellcheck shell=bash
# Holds the importer to a real exporter.

# Debian's Blender exports one rig in each format, and each file must give Blender's own poses.
exporters() {
  local folder=${scratch:?}
  # Its glTF exporter needs NumPy.
  need_packages blender python3-numpy
  build posewire
  # Blender looks along the PATH for its Python, and must find the system's.
  HOME=$folder PATH=/usr/bin:/bin blender --background --factory-startup \
    --python-exit-code 1 --python tests/exporters/blender_rig.py -- "$folder" \
    >"$folder/blender.log" 2>&1 || fail "Blender failed:"$'\n'"$(tail -n 20 "$folder/blender.log")"
  python3 tests/exporters/compare_poses.py "$folder"
}
