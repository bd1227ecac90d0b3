#!/usr/bin/env bash
# usage: tools/image_root.sh FOLDER
# Lays out the container image's whole file system from a finished build. The Dockerfile runs it.

set -euo pipefail
root=$1
user=65532

mkdir -p "$root"/{etc,usr/{bin,lib,lib64},var/lib/dpkg/status.d}
ln -s usr/lib usr/lib64 "$root"
install -d -m 1777 "$root/tmp"
install -d -o $user -g $user "$root/data"
echo "posewire:x:$user:$user::/data:/sbin/nologin" >"$root/etc/passwd"
echo "posewire:x:$user:" >"$root/etc/group"

cmake --install build --component runtime --strip --prefix "$root/usr"

# The authorities that vouch for other servers, unless flags name others.
install -D -m 644 {,"$root"}/etc/ssl/certs/ca-certificates.crt
install -D -m 644 {,"$root"}/usr/share/doc/ca-certificates/copyright

# Each library comes with its licence, and with its package's record for vulnerability scanners.
install -m 644 /etc/os-release "$root/etc"
ldd "$root"/usr/bin/* | grep -oP '\s\K(/usr)?/lib[^ ]+' | sort -u | while read -r library; do
  install -D "$library" "$root$library"
  package=$(dpkg-query --search "*${library#/usr}" | sed -n '1s/:.*//p')
  dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/$package"
  install -D -m 644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
done
# iconv loads these by name, for files in UTF-16 and UTF-32.
cp --parents /usr/lib/*/gconv/{gconv-modules,UTF-16.so,UTF-32.so} "$root"
cp -r /usr/share/common-licenses "$root/usr/share"
