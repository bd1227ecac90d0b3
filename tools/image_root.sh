#!/usr/bin/env bash
# usage: tools/image_root.sh BUILD ENVIRONMENT FOLDER
# Lays out the container image's whole file system, from a finished build on the conda environment
# at that path. The Dockerfile runs it.

set -euo pipefail
build=$1 prefix=$2 root=$3
user=65532

mkdir -p "$root"/{etc,usr/{bin,lib,lib64},var/lib/dpkg/status.d} "$root$prefix/conda-meta"
ln -s usr/lib usr/lib64 "$root"
install -d -m 1777 "$root/tmp"
install -d -o $user -g $user "$root/data"
echo "posewire:x:$user:$user::/data:/sbin/nologin" >"$root/etc/passwd"
echo "posewire:x:$user:" >"$root/etc/group"
install -m 644 /etc/os-release "$root/etc"

cmake --install "$build" --component runtime --strip --prefix "$root/usr"

# The authorities that vouch for other servers, where gRPC and OpenSSL each look for them.
install -D -m 644 "$prefix/ssl/cacert.pem" "$root/etc/ssl/certs/ca-certificates.crt"
mkdir "$root$prefix/ssl"
ln -s /etc/ssl/certs/ca-certificates.crt "$root$prefix/ssl/cert.pem"

# add_notices FILE: the licence of the environment's package that has the file, and the package's
# record, for vulnerability scanners.
add_notices() {
  local record name unpacked
  record=$(grep -lF "\"$1\"" "$prefix"/conda-meta/*.json | sed -n 1p)
  [[ ! -f $root$record ]] || return 0
  name=$(basename "$record" .json)
  python3 -c 'import json, sys
record = json.load(sys.stdin)
json.dump({key: record.get(key) for key in ("name", "version", "build", "license")}, sys.stdout)' \
    <"$record" >"$root$record"
  unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")
  # A few packages, such as SQLite's, have no text but only the licence's name, in the record.
  [[ ! -d $unpacked/info/licenses ]] || cp -r "$unpacked/info/licenses" "$root/usr/share/doc/$name"
}

ldd "$root"/usr/bin/* | grep -oP '\s\K/[^ ]+' | xargs realpath -s | sort -u | while read -r library; do
  install -D "$library" "$root$library"
  if [[ $library == "$prefix"/* ]]; then
    strip --strip-debug "$root$library"
    add_notices "${library#"$prefix"/}"
  else
    package=$(dpkg-query --search "*${library#/usr}" | sed -n '/^diversion/d; s/:.*//p' | sed -n 1p)
    dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/$package"
    install -D -m 644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
  fi
done
# One library may name another by a second path, which ldd does not list.
readelf --dynamic "$root$prefix"/lib/* | sed -n 's/.*NEEDED.*\[\(\/.*\)\]/\1/p' | while read -r path; do
  [[ -e $root$path ]] || ln -s "$(objdump -p "$path" | awk '$1 == "SONAME" { print $2 }')" "$root$path"
done
# These are compiled or copied in, and not loaded.
for file in include/{CLI/CLI.hpp,nlohmann/json.hpp,xxhash.h,draco/draco_features.h,meshoptimizer.h} \
  ssl/cacert.pem; do
  add_notices "$file"
done
cp -r /usr/share/common-licenses "$prefix/share/licenses" "$root/usr/share"

# Fails if a library is missing.
for program in posewire posewire-server; do chroot "$root" /usr/bin/$program --version; done
